#include "ui/widget/frame_graph.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <QPainter>

#include "ui/widget/drawing.hpp"
#include "ui/widget/overlay_colours.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

struct Layer {
  Duration (*share)(const Breakdown&);
  QColor colour;
  const char* label;
};

/// The parts of each stacked bar, from the bottom up.
constexpr auto layers = std::to_array<Layer>(
    {{[](const Breakdown& time) { return time.host_transfer; }, stage_colour::host_transfer,
      "host transfer"},
     {[](const Breakdown& time) { return time.transfer - time.host_transfer; },
      stage_colour::other_copy, "other copy"},
     {[](const Breakdown& time) { return time.kernel; }, stage_colour::kernel, "kernels"},
     {[](const Breakdown& time) { return time.synchronisation; }, stage_colour::synchronisation,
      "synchronisation"}});

/// The top of the time axis, in milliseconds. It fits the frames both before and after a settings
/// change, but ignores a single spike.
double top_of_scale(std::span<const FrameTime> history) {
  std::vector<Duration> all;
  std::vector<Duration> current;
  for (const FrameTime& frame : history) {
    all.push_back(frame.time.value_or(Breakdown{}).whole());
    if (frame.generation == history.back().generation) {
      current.push_back(all.back());
    }
  }
  return round_up_for_axis(
      1.2 * in_ms(std::max(distribution_of(all).value_or(TimeDistribution{}).p95,
                           distribution_of(current).value_or(TimeDistribution{}).median)));
}

double left_of_frame(const QRectF& plot, std::size_t frames_from_end) {
  return plot.right() -
         (plot.width() * static_cast<double>(frames_from_end) / Statistics::default_window);
}

void draw_bars(QPainter& painter, const QRectF& plot, std::span<const FrameTime> history,
               double top_ms) {
  for (std::size_t from_end = history.size(); const FrameTime& frame : history) {
    const double left = left_of_frame(plot, from_end);
    const double right = left_of_frame(plot, --from_end);
    double bottom = plot.bottom();
    for (const Layer& layer : layers) {
      const double ms = in_ms(layer.share(frame.time.value_or(Breakdown{})));
      const double top = std::max(plot.top(), bottom - (plot.height() * ms / top_ms));
      painter.fillRect(QRectF(QPointF(left, top), QPointF(right, bottom)), layer.colour);
      bottom = top;
    }
    // Draw at least one pixel for a very fast frame.
    if (frame.time && plot.bottom() - bottom < 1) {
      painter.fillRect(QRectF(left, plot.bottom() - 1, right - left, 1),
                       stage_colour::synchronisation);
    }
  }
}

/// Marks and labels each settings change. It goes from newest to oldest, so that the newer label is
/// kept where two would overlap.
void draw_changes(QPainter& painter, const QRectF& plot, const QRectF& labels,
                  std::span<const FrameTime> history) {
  double taken_from = labels.right();
  for (std::size_t i = history.size() - 1; i > 0; --i) {
    if (history[i].generation == history[i - 1].generation) {
      continue;
    }
    const double x = left_of_frame(plot, history.size() - i);
    painter.fillRect(QRectF(x, labels.bottom() - 1, 1, plot.height() + 1), theme::text);
    const QString label = to_qt(history[i].change);
    const double width = QFontMetricsF(painter.font()).horizontalAdvance(label);
    if (const double left = std::min(x, labels.right() - width); left + width <= taken_from) {
      draw_text(painter, {left, labels.top(), width, labels.height()}, Qt::AlignLeft, label,
                theme::text);
      taken_from = left - 6;
    }
  }
}

}  // namespace

void draw_time_legend(QPainter& painter, QRectF& area) {
  for (const Layer& layer : layers) {
    draw_swatch(painter, area, layer.colour, layer.label);
  }
}

void draw_frame_graph(QPainter& painter, const QRectF& area, std::span<const FrameTime> history) {
  if (history.empty()) {
    return;
  }
  const double line = area.height() / frame_graph_lines;
  const double letter = QFontMetricsF(painter.font()).horizontalAdvance('0');
  const QRectF plot = area.adjusted(8 * letter, line, 0, -1.2 * line);
  const double top_ms = top_of_scale(history);

  const QRectF axis(area.left(), plot.top(), 7 * letter, line);
  draw_text(painter, axis, Qt::AlignRight, QString("%1 ms").arg(top_ms), theme::secondary_text);
  draw_text(painter, axis.translated(0, plot.height() - line), Qt::AlignRight, "0",
            theme::secondary_text);
  painter.fillRect(plot, theme::faint_fill);
  draw_bars(painter, plot, history, top_ms);
  draw_changes(painter, plot, {plot.left(), area.top(), plot.width(), line}, history);

  QRectF legend(plot.left(), area.bottom() - line, plot.width(), line);
  draw_time_legend(painter, legend);
}

}  // namespace blitlens::ui
