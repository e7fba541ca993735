#pragma once

#include <QColor>
#include <QRectF>
#include <QString>

class QPainter;

// What the overlay's pictures and the race's charts have in common.
namespace blitlens::ui {

/// One line, in the middle of the area's height. It may be wider than the area.
void draw_text(QPainter& painter, const QRectF& area, Qt::Alignment side, const QString& text,
               const QColor& colour);

/// A legend's entry at the left of `area`, which it moves past itself.
void draw_swatch(QPainter& painter, QRectF& area, const QColor& colour, const QString& meaning);

/// A round number that is at least `value`, and not much more.
double round_up_for_axis(double value);

}  // namespace blitlens::ui
