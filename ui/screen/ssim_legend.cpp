#include "ui/screen/ssim_legend.hpp"

#include <QPainter>

#include "core/image/ssim_scale.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {

SsimLegend::SsimLegend(QWidget& picture) : QWidget(&picture) {
  setObjectName("ssim legend");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  setFont(theme::monospace(11));
  setFixedSize(290, 40);
  hide();
}

void SsimLegend::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  draw_legend_background(painter, rect());

  const QRectF bar(46, 8, width() - 66, 10);
  draw_text(painter, {8, bar.top(), 0, bar.height()}, Qt::AlignLeft, "SSIM", theme::text);
  QLinearGradient colours(bar.topLeft(), bar.topRight());
  for (std::size_t stop = 0; stop < ssim_scale.size(); ++stop) {
    const auto& [ssim, rgb] = ssim_scale.at(stop);
    const double share = static_cast<double>(stop) / (ssim_scale.size() - 1);
    colours.setColorAt(share, {rgb[0], rgb[1], rgb[2]});
    draw_text(painter, {bar.left() + (share * bar.width()) - 20, bar.bottom() + 3, 40, 14},
              Qt::AlignHCenter, (share == 1 ? "≤" : "") + QString::number(ssim), theme::text);
  }
  painter.setPen(theme::idle);  // sets black apart from the background
  painter.setBrush(colours);
  painter.drawRect(bar);
}

}  // namespace blitlens::ui
