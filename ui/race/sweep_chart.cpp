#include "ui/race/sweep_chart.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include <QPainter>

#include "ui/widget/drawing.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// Maps frame sizes and times in milliseconds to plot coordinates, on logarithmic axes.
class LogAxes {
 public:
  LogAxes(const QRectF& plot, const RaceReport& report) : plot_(plot) {
    for (const RaceResult& result : report.ranking) {
      for (const Sweep::Point& point : result.sweep.points) {
        const double decades = std::log10(in_ms(point.median));
        lowest_ = std::min(lowest_, static_cast<int>(std::floor(decades)));
        highest_ = std::max(highest_, static_cast<int>(std::floor(decades)) + 1);
      }
    }
  }

  double x(Size size) const {
    const auto level = [](Size of) { return std::log(static_cast<double>(of.area())); };
    const double first = level(sweep_sizes.front());
    return std::lerp(plot_.left(), plot_.right(),
                     (level(size) - first) / (level(sweep_sizes.back()) - first));
  }
  double y(double ms) const {
    return std::lerp(plot_.bottom(), plot_.top(),
                     (std::log10(ms) - lowest_) / (highest_ - lowest_));
  }

  void draw(QPainter& painter, double line) const {
    for (int decade = lowest_; decade <= highest_; ++decade) {
      const double ms = std::pow(10, decade);
      painter.fillRect(QRectF(plot_.left(), y(ms), plot_.width(), 1), theme::faint_line);
      draw_text(painter, {plot_.left() - 8, y(ms), 0, 0}, Qt::AlignRight, QString("%1 ms").arg(ms),
                theme::secondary_text);
    }
    for (const Size size : sweep_sizes) {
      painter.fillRect(QRectF(x(size), plot_.top(), 1, plot_.height()), theme::faint_fill);
      draw_text(painter, {x(size), plot_.bottom() + line, 0, 0}, Qt::AlignHCenter,
                QString("%1×%2").arg(size.width).arg(size.height), theme::secondary_text);
    }
  }

 private:
  QRectF plot_;
  // The range of the time axis, as powers of ten.
  int lowest_ = std::numeric_limits<int>::max();
  int highest_ = std::numeric_limits<int>::min();
};

/// Draws one strategy's line, with a ring at the size where the fitted fixed cost is half of the
/// frame time.
void draw_sweep(QPainter& painter, const LogAxes& axes, const Sweep& sweep) {
  QPolygonF points;
  for (const auto& [size, median] : sweep.points) {
    points.append({axes.x(size), axes.y(in_ms(median))});
  }
  painter.drawPolyline(points);
  const double x = axes.x(sweep.fit().crossover().value_or(Size{1, 1}));
  for (qsizetype i = 1; i < points.size(); ++i) {
    const QLineF segment(points[i - 1], points[i]);
    if (x >= segment.x1() && x < segment.x2()) {
      painter.drawEllipse(segment.pointAt((x - segment.x1()) / segment.dx()), 4, 4);
    }
  }
}

}  // namespace

void SweepChart::show_report(std::shared_ptr<const RaceReport> report) {
  report_ = std::move(report);
  const int lines = std::max(static_cast<int>(report_->ranking.size()), 12) + 4;
  setFixedHeight(lines * fontMetrics().height() * 5 / 4);
  setVisible(report_->has_sweep());
  update();
}

void SweepChart::highlight(const Strategy* strategy) {
  highlighted_ = strategy;
  update();
}

void SweepChart::paintEvent(QPaintEvent* /*event*/) {
  if (!report_->has_sweep()) {
    return;
  }
  QPainter painter(this);
  const double line = fontMetrics().height() * 1.25;
  const double digit = fontMetrics().horizontalAdvance('0');
  const QRectF plot = QRectF(rect()).adjusted(9 * digit, 2 * line, -42 * digit, -2 * line);
  const LogAxes axes(plot, *report_);
  draw_text(painter, {0, 0, plot.right(), line}, Qt::AlignLeft,
            "Median frame time by size, with no filters", theme::text);
  axes.draw(painter, line);

  QRectF entry(plot.right() + (6 * digit), 0, 36 * digit, line);
  draw_text(painter, entry, Qt::AlignRight, "○ bandwidth starts to dominate",
            theme::secondary_text);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(theme::base);
  // The lines have no colours, since colours stand for stages. Each leads to its label instead.
  std::vector<const RaceResult*> slowest_first;
  for (const RaceResult& result : report_->ranking) {
    slowest_first.push_back(&result);
  }
  std::ranges::sort(slowest_first, std::greater(),
                    [](const RaceResult* result) { return result->sweep.points.back().median; });
  const double spacing = plot.height() / static_cast<double>(slowest_first.size());
  entry.moveCenter({entry.center().x(), plot.top() - (spacing / 2)});
  for (const RaceResult* result : slowest_first) {
    const bool is_highlighted = result->strategy == highlighted_;
    const QColor colour = is_highlighted ? Qt::white : theme::secondary_text;
    painter.setPen(QPen(colour, is_highlighted ? 3 : 1));
    draw_sweep(painter, axes, result->sweep);

    entry.translate(0, spacing);
    const Sweep::Point& last = result->sweep.points.back();
    painter.setPen(QPen(colour, 1, Qt::DotLine));
    painter.drawLine(QPointF(axes.x(last.size), axes.y(in_ms(last.median))),
                     QPointF(entry.left() - 4, entry.center().y()));
    draw_text(painter, entry, Qt::AlignLeft, to_qt(result->strategy->id), colour);
    draw_text(painter, entry, Qt::AlignRight, to_qt(crossover_text(result->sweep.fit())), colour);
  }
}

}  // namespace blitlens::ui
