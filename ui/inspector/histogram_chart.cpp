#include "ui/inspector/histogram_chart.hpp"

#include <algorithm>
#include <cmath>

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "core/image/value_range.hpp"
#include "ui/widget/drawing.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/value_text.hpp"

namespace blitlens::ui {
namespace {

constexpr int chart_levels = 256;
constexpr int chart_plot_height = 90;
constexpr int chart_axis_height = 14;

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
  setMinimumWidth(chart_levels * 7 / 8);
  setFixedHeight(chart_plot_height + chart_axis_height);
}

void HistogramChart::show_counts(std::shared_ptr<const Histogram> histogram,
                                 const WorkingFormat& format) {
  if (histogram != histogram_ || format != format_) {
    histogram_ = std::move(histogram);
    format_ = format;
    setFixedHeight(chart_plot_height + (chart_axis_height * (grey_nits(0, format) ? 2 : 1)));
    update();
  }
}

double HistogramChart::centre_of(double bin) const {
  return histogram_ ? histogram_->centre_of(bin) : bin / (chart_levels - 1);
}

QString HistogramChart::value_text_at(double bin) const {
  const double spread = (centre_of(chart_levels - 1) - centre_of(0)) * format_.full_scale;
  return rounded_text(value_at_fraction(centre_of(bin), format_), spread);
}

QStringList HistogramChart::axis_labels() const {
  constexpr std::array<double, 3> bins{0, (chart_levels - 1) / 2.0, chart_levels - 1};
  QStringList labels;
  for (const double bin : bins) {
    labels.append(value_text_at(bin));
  }
  for (const double bin : bins) {
    if (const std::optional<double> nits = grey_nits(centre_of(bin), format_)) {
      labels.append(rounded_text(*nits) + " nits");
    }
  }
  return labels;
}

bool HistogramChart::event(QEvent* event) {
  if (const auto* help = dynamic_cast<QHelpEvent*>(event); help != nullptr && histogram_) {
    const int level = std::clamp(help->x() * chart_levels / width(), 0, chart_levels - 1);
    const auto& [red, green, blue] = histogram_->rgb;
    QToolTip::showText(help->globalPos(),
                       QString("Pixels %1 %2\nR %3\nG %4\nB %5")
                           .arg(format_.pixel == rgba8 ? "at" : "near", value_text_at(level))
                           .arg(red.at(level))
                           .arg(green.at(level))
                           .arg(blue.at(level)));
    return true;
  }
  return QWidget::event(event);
}

void HistogramChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF plot(0, 0, width(), chart_plot_height);
  painter.fillRect(plot, theme::base);
  for (const double quarter : {1, 2, 3}) {
    painter.fillRect(QRectF(std::round(plot.width() * quarter / 4), 0, 1, plot.height()),
                     theme::faint_fill);
  }
  QRectF axis(0, plot.bottom(), width(), chart_axis_height);
  for (QStringList labels = axis_labels(); !labels.isEmpty();
       axis.translate(0, chart_axis_height)) {
    for (const Qt::Alignment side : {Qt::AlignLeft, Qt::AlignHCenter, Qt::AlignRight}) {
      draw_text(painter, axis, side, labels.takeFirst(), theme::secondary_text);
    }
  }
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
