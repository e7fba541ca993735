#pragma once

#include <cstdint>

#include <QWidget>

#include "ui/widget/overlay_report.hpp"

namespace blitlens::ui {

/// The statistics panel over the video. It is a separate widget, so it repaints only when the
/// statistics change rather than with every frame, and does not touch the video's GL state.
class Overlay : public QWidget {
  Q_OBJECT

 public:
  enum class Page : std::uint8_t {
    compact,  ///< the transfer graph, the frame-time graph and the bottleneck
    full,     ///< also each stage's timing, and each transfer's bandwidth use
  };

  /// The overlay's distance from its parent's edges, in pixels.
  static constexpr int margin = 10;
  /// How often the report should be refreshed. Numbers that change faster cannot be read.
  static constexpr std::chrono::milliseconds interval{200};

  explicit Overlay(QWidget* parent);

  /// Shows `report` and resizes the overlay to fit it. If `room` is too small, tries smaller fonts,
  /// and then the compact page.
  void set_report(OverlayReport report, Page wanted, QSize room);
  const OverlayReport& report() const { return report_; }
  Page page() const { return page_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  OverlayReport report_;
  Page page_ = Page::full;
};

}  // namespace blitlens::ui
