#pragma once

#include <span>

#include <QRectF>

#include "core/timing/transfer_graph.hpp"

class QPainter;

namespace blitlens::ui {

/// The height that the picture needs, in lines of the painter's font.
inline constexpr double transfer_graph_lines = 8.6;

/// Draws a frame's path through memory: a band each for host, device and GL, an arrow for each copy
/// with its statistics below, and a dotted line where nothing is copied.
void draw_transfer_graph(QPainter& painter, const QRectF& area,
                         std::span<const TransferNode> nodes);

}  // namespace blitlens::ui
