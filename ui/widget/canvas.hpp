#pragma once

#include <memory>
#include <optional>

#include <QTimer>

#include "blitlens/video_widget.hpp"
#include "core/image/view_settings.hpp"
#include "core/timing/statistics.hpp"
#include "ui/widget/frame_rate.hpp"
#include "ui/widget/overlay.hpp"
#include "ui/widget/picture_source.hpp"

namespace blitlens::ui {

/// Draws a PictureSource's newest texture in a VideoWidget, and keeps the overlay up to date.
/// Painting does no filtering and never waits for the GPU, and no timer runs while the picture is
/// unchanged. For the GUI thread.
class Canvas : Immovable {
 public:
  Canvas(VideoWidget& widget, std::unique_ptr<PictureSource> source);
  ~Canvas();

  // Called from the widget's initializeGL and paintGL.
  void initialise_gl();
  void paint();

  /// Describes the frame that was drawn last.
  const std::optional<FrameMetadata>& shown() const { return shown_; }
  /// Downloads the newest texture, which `shown` then describes. The image is empty if there is no
  /// texture.
  Image read_back();

  const ViewSettings& view_settings() const { return view_settings_; }
  void set_view_settings(const ViewSettings& view_settings);
  /// The widget's size in device pixels.
  Size viewport() const;

  /// Forgets the frames drawn so far, so that a pause does not lower the frame rate.
  void reset_frame_rate() { rate_.restart(); }
  void set_overlay_visible(bool visible);
  void set_overlay_page(Overlay::Page page);
  /// Refreshes the overlay once Overlay::interval has passed.
  void schedule_overlay();

 private:
  struct GlObjects;

  void draw(const Swapchain::Shown& frame);
  void refresh_overlay();
  void release_gl();

  VideoWidget* widget_;
  std::unique_ptr<PictureSource> source_;
  std::unique_ptr<GlObjects> gl_;
  QMetaObject::Connection context_ending_;
  ViewSettings view_settings_;
  std::optional<FrameMetadata> shown_;
  Statistics draws_;
  FrameRate rate_;
  Overlay* overlay_;
  Overlay::Page page_ = Overlay::Page::full;
  QTimer overlay_timer_;
};

}  // namespace blitlens::ui
