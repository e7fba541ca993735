#pragma once

#include <span>
#include <vector>

#include <QRect>

#include "ui/widget/overlay_report.hpp"

class QPainter;

namespace blitlens::ui {

/// A report in a line or a few: the strategy, the transfer path, the frame time, the bytes to or
/// from the host, and the frame rate.
struct ReportStrip {
  struct Word {
    QString text;
    QColor colour;
    QRectF area;  ///< relative to the strip's corner
  };

  QRect geometry;
  int font_px = 0;
  std::vector<Word> words;

  /// Draws the text from the painter's origin, with no background.
  void draw(QPainter& painter) const;
};

/// Lays a strip out at the top left of `room`. It goes beside the pictures if it fits there, and
/// otherwise covers at most a tenth of each, for which it shrinks and then leaves fields out. The
/// strip is empty if even the frame time alone would cover more.
ReportStrip lay_out_strip(const OverlayReport& report, QSize room,
                          std::span<const QRectF> pictures);

}  // namespace blitlens::ui
