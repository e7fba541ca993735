#pragma once

#include <cstdint>

#include <QWidget>

#include "widgets/overlay_report.hpp"

namespace blitlens::ui {

/// The panel of figures over the video. It is a widget of its own, so it is painted when the
/// figures change and not with every frame, and it leaves the video's GL state alone.
class Overlay : public QWidget {
  Q_OBJECT

 public:
  enum class Page : std::uint8_t {
    compact,  ///< the journey, the graph and the verdict
    full,     ///< also every stage, and each transfer against its link
  };

  /// From its parent's edges.
  static constexpr int margin = 10;
  /// Figures that change faster than this cannot be read.
  static constexpr std::chrono::milliseconds interval{200};

  explicit Overlay(QWidget* parent);

  /// Also takes the size that the report needs. If `room` is short it uses smaller type, and then
  /// the compact page.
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
