#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <QMap>
#include <QWidget>

#include "core/image/view_settings.hpp"
#include "ui/widget/overlay_page.hpp"
#include "ui/widget/overlay_strip.hpp"

namespace blitlens::ui {

/// The statistics over the video. It is a separate widget, so it repaints only when the statistics
/// change rather than with every frame, and does not touch the video's GL state.
class Overlay : public QWidget {
  Q_OBJECT

 public:
  enum class Page : std::uint8_t {
    strip,    ///< the main figures, on at most a tenth of the picture
    compact,  ///< the transfer graph, the frame-time graph and the bottleneck
    full,     ///< also each stage's timing, and each transfer's bandwidth use
  };

  /// A page's distance from its parent's edges, in pixels.
  static constexpr int margin = 10;
  /// How often the report should be refreshed. Numbers that change faster cannot be read.
  static constexpr std::chrono::milliseconds interval{200};

  explicit Overlay(QWidget* parent);

  void set_report(OverlayReport report);
  const OverlayReport& report() const { return report_; }
  /// Sets the frame times from a race, by strategy. Each report gets that of its own strategy.
  void set_race_times(const QMap<QString, Duration>& times);

  /// If the parent is too small for the page, the overlay tries smaller fonts, and then the smaller
  /// pages.
  void set_page(Page wanted);
  /// The page that is shown.
  Page page() const;
  const ReportStrip& strip() const { return strip_; }

  /// Fits the overlay to its parent, which shows `frame` as `view_settings` say, and has `taken`
  /// pixels at its right in other use. Call it whenever any of these changes.
  void arrange(const std::optional<FrameMetadata>& frame, const ViewSettings& view_settings,
               int taken);

  /// Sets whether another widget displays the report, which must then stay fresh while the overlay
  /// is hidden.
  void set_report_shared(bool is_shared);
  bool needs_reports() const { return !isHidden() || is_report_shared_; }

 signals:
  void report_changed();
  /// The report may be stale, and is about to be displayed.
  void report_needed();

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void lay_out();

  OverlayReport report_;
  QMap<QString, Duration> race_times_;
  Page wanted_ = Page::full;
  bool is_report_shared_ = false;
  QSize room_;
  std::vector<QRectF> pictures_;
  std::optional<ReportPage> page_;  // empty while the strip is shown
  ReportStrip strip_;
};

}  // namespace blitlens::ui
