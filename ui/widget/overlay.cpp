#include "ui/widget/overlay.hpp"

#include <utility>

#include <QPainter>

namespace blitlens::ui {

Overlay::Overlay(QWidget* parent) : QWidget(parent) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
}

void Overlay::set_report(OverlayReport report) {
  report_ = std::move(report);
  const auto raced = race_times_.constFind(report_.strategy);
  report_.race_time = raced != race_times_.cend() ? std::optional(*raced) : std::nullopt;
  lay_out();
  emit report_changed();
}

void Overlay::set_race_times(const QMap<QString, Duration>& times) {
  race_times_ = times;
  set_report(report_);
}

void Overlay::set_page(Page wanted) {
  wanted_ = wanted;
  lay_out();
}

Overlay::Page Overlay::page() const {
  if (!page_) {
    return Page::strip;
  }
  return page_->has_table ? Page::full : Page::compact;
}

void Overlay::arrange(const std::optional<FrameMetadata>& frame, const ViewSettings& view_settings,
                      int taken) {
  const double scale = devicePixelRatioF();
  const QSize viewport = parentWidget()->size() * scale;
  std::vector<QRectF> pictures;
  if (frame) {
    for (const Rect& pane :
         panes_for(view_settings.comparison, {viewport.width(), viewport.height()})) {
      const auto [x, y, size] = Placement(frame->source.size, frame->presentation, pane,
                                          view_settings.zoom, view_settings.crop)
                                    .covered();
      pictures.emplace_back(QPointF(x, y) / scale, QSizeF(size.width, size.height) / scale);
    }
  }
  const QSize room = parentWidget()->size() - QSize(taken, 0);
  if (pictures != pictures_ || room != room_) {
    pictures_ = std::move(pictures);
    room_ = room;
    lay_out();
  }
}

void Overlay::set_report_shared(bool is_shared) {
  is_report_shared_ = is_shared;
  if (is_shared) {
    emit report_needed();
  }
}

void Overlay::lay_out() {
  const QSize room = room_.shrunkBy(QMargins() + margin);
  page_.reset();
  if (wanted_ == Page::full) {
    page_ = largest_page_that_fits(report_, {.has_table = true, .font_px = 9}, room);
  }
  if (!page_ && wanted_ != Page::strip) {
    page_ = largest_page_that_fits(report_, {.has_table = false, .font_px = 8}, room);
  }
  strip_ = page_ ? ReportStrip() : lay_out_strip(report_, room_, pictures_);
  setGeometry(page_ ? QRect({margin, margin}, page_->size(report_)) : strip_.geometry);
  update();
}

void Overlay::paintEvent(QPaintEvent* /*event*/) {
  if (report_.strategy.isEmpty()) {
    return;
  }
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QColor(255, 255, 255, 40));
  painter.setBrush(QColor(12, 14, 18, 236));
  const double radius = page_ ? 6 : 4;
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
  painter.setRenderHint(QPainter::Antialiasing, false);
  if (page_) {
    page_->draw(painter, report_);
  } else {
    strip_.draw(painter);
  }
}

}  // namespace blitlens::ui
