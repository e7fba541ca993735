#pragma once

#include "core/render/swapchain.hpp"
#include "ui/widget/overlay_report.hpp"

namespace blitlens::ui {

/// Where a VideoWidget's textures and statistics come from: a caller's images, or the viewer's
/// player. For the GUI thread.
class PictureSource : Immovable {
 public:
  virtual ~PictureSource() = default;

  /// Calls `draw` with the newest frame; see Swapchain::show. The widget's GL context is current.
  virtual void show(const Swapchain::Draw& draw) = 0;
  /// What the overlay should say now. Empty if there has been no frame.
  virtual OverlayReport report(const DrawStatistics& draws) = 0;
  /// Whether `report` will change without another frame, as timings arrive from the GPU.
  virtual bool has_timings_pending() const { return false; }
};

}  // namespace blitlens::ui
