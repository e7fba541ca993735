#include "ui/timeline/hover_preview.hpp"

#include <algorithm>

#include <QPainter>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int preview_margin = 4;

}  // namespace

HoverPreview::HoverPreview(QWidget* window) : QWidget(window) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
}

void HoverPreview::show_at(QPoint anchor, const QString& caption) {
  anchor_ = anchor;
  caption_ = caption;
  place();
  raise();
  show();
}

void HoverPreview::set_picture(const QImage& picture) {
  picture_ = picture;
  place();
}

QSize HoverPreview::picture_size() const {
  return picture_.size() / devicePixelRatioF();
}

void HoverPreview::place() {
  const QSize picture = picture_size();
  const QSize text = fontMetrics().size(0, caption_) + QSize(2 * preview_margin, 0);
  const int room = parentWidget()->width();
  const int card_width =
      std::min(std::max(picture.width(), text.width()) + (2 * preview_margin), room);
  const int card_height =
      picture.height() + text.height() + ((picture_.isNull() ? 2 : 3) * preview_margin);
  setGeometry(std::clamp(anchor_.x() - (card_width / 2), 0, room - card_width),
              anchor_.y() - card_height, card_width, card_height);
  update();
}

void HoverPreview::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(theme::idle);
  painter.setBrush(theme::base);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
  const QSize picture = picture_size();
  painter.drawImage(QRect({(width() - picture.width()) / 2, preview_margin}, picture), picture_);
  painter.setPen(theme::text);
  painter.drawText(rect().adjusted(0, 0, 0, -preview_margin), Qt::AlignHCenter | Qt::AlignBottom,
                   caption_);
}

}  // namespace blitlens::ui
