#include "ui/inspector/histogram_chart.hpp"

#include <algorithm>
#include <cmath>

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "ui/widget/drawing.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

constexpr int chart_levels = 256;

/// Heights are the square root of the counts. On a linear scale, the spike from one flat area would
/// hide everything else.
QPolygonF outline_of(const Histogram::Counts& counts, double highest, const QRectF& plot) {
  QPolygonF outline({plot.bottomLeft()});
  for (int level = 0; level < chart_levels; ++level) {
    const double top = plot.bottom() - (plot.height() * std::sqrt(counts.at(level) / highest));
    for (const int edge : {level, level + 1}) {
      outline.append({plot.left() + (plot.width() * edge / chart_levels), top});
    }
  }
  outline.append(plot.bottomRight());
  return outline;
}

}  // namespace

HistogramChart::HistogramChart(QWidget* parent) : QWidget(parent) {
  setFont(theme::monospace(10));
  setMinimumWidth(chart_levels);
  setFixedHeight(104);
}

void HistogramChart::show_counts(std::shared_ptr<const Histogram> histogram) {
  if (histogram != histogram_) {
    histogram_ = std::move(histogram);
    update();
  }
}

bool HistogramChart::event(QEvent* event) {
  if (const auto* help = dynamic_cast<QHelpEvent*>(event); help != nullptr && histogram_) {
    const int level = std::clamp(help->x() * chart_levels / width(), 0, chart_levels - 1);
    const auto& [red, green, blue] = histogram_->rgb;
    QToolTip::showText(help->globalPos(), QString("Pixels at %1\nR %2\nG %3\nB %4")
                                              .arg(level)
                                              .arg(red.at(level))
                                              .arg(green.at(level))
                                              .arg(blue.at(level)));
    return true;
  }
  return QWidget::event(event);
}

void HistogramChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF axis(0, height() - 14, width(), 14);
  const QRectF plot(0, 0, width(), axis.top());
  painter.fillRect(plot, theme::base);
  for (const double quarter : {1, 2, 3}) {
    painter.fillRect(QRectF(std::round(plot.width() * quarter / 4), 0, 1, plot.height()),
                     theme::faint_fill);
  }
  draw_text(painter, axis, Qt::AlignLeft, "0", theme::secondary_text);
  draw_text(painter, axis, Qt::AlignHCenter, "128", theme::secondary_text);
  draw_text(painter, axis, Qt::AlignRight, "255", theme::secondary_text);
  if (!histogram_) {
    return;
  }

  std::uint32_t highest = 1;
  for (const Histogram::Counts& counts : histogram_->rgb) {
    highest = std::max(highest, std::ranges::max(counts));
  }
  painter.setPen(Qt::NoPen);
  painter.setRenderHint(QPainter::Antialiasing);
  // Overlapping R, G and B add up to grey.
  painter.setCompositionMode(QPainter::CompositionMode_Plus);
  constexpr std::array colours{QColor(170, 14, 14), QColor(8, 130, 20), QColor(8, 42, 170)};
  for (std::size_t i = 0; i < colours.size(); ++i) {
    painter.setBrush(colours.at(i));
    painter.drawPolygon(outline_of(histogram_->rgb.at(i), highest, plot.adjusted(0, 3, 0, 0)));
  }
}

}  // namespace blitlens::ui
