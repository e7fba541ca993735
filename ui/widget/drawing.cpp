#include "ui/widget/drawing.hpp"

#include <algorithm>
#include <cmath>

#include <QPainter>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {

void draw_text(QPainter& painter, const QRectF& area, Qt::Alignment side, const QString& text,
               const QColor& colour) {
  painter.setPen(colour);
  painter.drawText(
      area, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
      text);
}

void draw_swatch(QPainter& painter, QRectF& area, const QColor& colour, const QString& label) {
  const QFontMetricsF metrics(painter.font());
  const double side = std::round(metrics.height() * 0.6);
  painter.fillRect(QRectF(area.left(), area.center().y() - (side / 2), side, side), colour);
  area.setLeft(area.left() + (side * 1.6));
  draw_text(painter, area, Qt::AlignLeft, label, theme::secondary_text);
  area.setLeft(area.left() + metrics.horizontalAdvance(label) + (side * 1.8));
}

void draw_legend_background(QPainter& painter, const QRectF& area) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(12, 14, 18, 220));
  painter.drawRoundedRect(area, 4, 4);
  painter.restore();
}

double round_up_for_axis(double value) {
  const double decade = std::pow(10, std::floor(std::log10(std::max(value, 0.01))));
  for (const double step : {1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0}) {
    if (value <= step * decade) {
      return step * decade;
    }
  }
  return 10 * decade;
}

}  // namespace blitlens::ui
