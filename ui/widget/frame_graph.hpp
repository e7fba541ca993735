#pragma once

#include <span>

#include <QRectF>

#include "core/timing/statistics.hpp"

class QPainter;

namespace blitlens::ui {

/// The height that the graph needs, in lines of the painter's font.
inline constexpr double frame_graph_lines = 5.2;

/// Draws the key to the colours of a frame's time at the left of `area`, and moves the area's left
/// edge past it.
void draw_time_legend(QPainter& painter, QRectF& area);

/// Draws one stacked bar of times for each frame, the newest on the right, with a mark at each
/// settings change.
void draw_frame_graph(QPainter& painter, const QRectF& area, std::span<const FrameTime> history);

}  // namespace blitlens::ui
