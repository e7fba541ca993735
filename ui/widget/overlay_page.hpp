#pragma once

#include <optional>

#include <QSize>

#include "ui/widget/overlay_report.hpp"

class QPainter;

namespace blitlens::ui {

/// A report as a page with its diagram, graph and verdict. The full overlay and the Timings panel
/// both show one.
struct ReportPage {
  static constexpr int largest_font_px = 12;

  bool has_table = true;  ///< each stage's timing, and each transfer's use of its link
  int font_px = largest_font_px;

  QSize size(const OverlayReport& report) const;
  /// Draws the page from the painter's origin, with no background.
  void draw(QPainter& painter, const OverlayReport& report) const;
};

/// `smallest`, in the largest font with which it fits in `room`. Empty if it does not fit as it is.
std::optional<ReportPage> largest_page_that_fits(const OverlayReport& report, ReportPage smallest,
                                                 QSize room);

}  // namespace blitlens::ui
