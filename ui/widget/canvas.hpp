#pragma once

#include <memory>
#include <optional>
#include <set>

#include <QTimer>

#include "blitlens/video_widget.hpp"
#include "core/image/view_settings.hpp"
#include "core/timing/statistics.hpp"
#include "ui/widget/colour_scale.hpp"
#include "ui/widget/frame_rate.hpp"
#include "ui/widget/overlay.hpp"
#include "ui/widget/panel_areas.hpp"
#include "ui/widget/picture_source.hpp"
#include "ui/widget/range_fitter.hpp"

namespace blitlens::ui {

/// Draws a PictureSource's newest texture in a VideoWidget, and keeps the overlay and the scale up
/// to date. Painting does no filtering, and waits for the GPU only to fit the display range. No
/// timer runs while the picture is unchanged. For the GUI thread.
class Canvas : Immovable {
 public:
  Canvas(VideoWidget& widget, std::unique_ptr<PictureSource> source);
  ~Canvas();

  // Called from the widget's initializeGL and paintGL.
  void initialise_gl();
  void paint();

  /// Describes the frame that was drawn last.
  const std::optional<FrameMetadata>& shown() const { return shown_; }
  /// Downloads the newest frame in its displayed colours. `shown` then describes it. The image is
  /// empty if there is no frame. `original` asks for the picture that the frame is compared with.
  Image read_back(bool original = false);

  const ViewSettings& view_settings() const { return view_settings_; }
  void set_view_settings(const ViewSettings& view_settings);
  /// Fits the display range anew, or with RangeFit::off leaves it as it is from now on.
  void set_range_fit(RangeFit fit);
  RangeFit range_fit() const { return fitter_.fit(); }
  void set_scale_visible(bool visible);
  bool is_scale_visible() const { return is_scale_visible_; }
  void refresh_scale();
  /// The widget's size in device pixels.
  Size viewport() const;

  void set_annotations_visible(AnnotationKind kind, bool visible);
  bool are_annotations_visible(AnnotationKind kind) const { return !hidden_.contains(kind); }

  /// Reports that a player has started or stopped, so that a pause does not lower the frame rate.
  void set_playing(bool is_playing);
  void set_overlay_visible(bool visible);
  Overlay& overlay() const { return *overlay_; }
  /// Refreshes the overlay once Overlay::interval has passed.
  void schedule_overlay();

 private:
  struct GlObjects;

  void draw(const Swapchain::Shown& frame);
  void note_shown(const Swapchain::Shown& frame);
  void fit_range_to(const Swapchain::Shown& frame);
  void move_labels();
  void arrange_overlay();
  void refresh_overlay();
  void release_gl();

  VideoWidget* widget_;
  std::unique_ptr<PictureSource> source_;
  std::unique_ptr<GlObjects> gl_;
  QMetaObject::Connection context_ending_;
  ViewSettings view_settings_;
  std::optional<FrameMetadata> shown_;
  std::set<AnnotationKind> hidden_;
  std::string draw_failure_;
  Statistics draws_;
  FrameRate rate_;
  RangeFitter fitter_;
  QTimer still_timer_;  // repaints once frames stop, so that the fitter sees the last one
  ColourScale* scale_;
  bool is_scale_visible_ = true;
  Overlay* overlay_;
  QTimer overlay_timer_;
  PanelAreas panels_;
};

}  // namespace blitlens::ui
