#pragma once

#include <span>

#include <QRectF>

#include "core/timing/journey.hpp"

class QPainter;

namespace blitlens::ui {

/// The height that the picture needs, in lines of the painter's font.
inline constexpr double journey_lines = 8.6;

/// A band each for host, device and GL, an arrow for each copy with its figures below, and a dashed
/// line where nothing is copied.
void draw_journey(QPainter& painter, const QRectF& area, std::span<const Stop> stops);

}  // namespace blitlens::ui
