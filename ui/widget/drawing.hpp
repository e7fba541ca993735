#pragma once

#include <QColor>
#include <QRectF>
#include <QString>

class QPainter;

// Drawing helpers shared by the overlay's diagrams and the race charts.
namespace blitlens::ui {

/// Draws one line of text, centred vertically in `area`. The text is not clipped to the area.
void draw_text(QPainter& painter, const QRectF& area, Qt::Alignment side, const QString& text,
               const QColor& colour);

/// Draws a legend entry at the left of `area`, and moves the area's left edge past the entry.
void draw_swatch(QPainter& painter, QRectF& area, const QColor& colour, const QString& label);

/// Fills `area` with the dark, translucent background of a legend that lies over the picture.
void draw_legend_background(QPainter& painter, const QRectF& area);

/// Rounds `value` up to a nearby round number, for the top of an axis.
double round_up_for_axis(double value);

}  // namespace blitlens::ui
