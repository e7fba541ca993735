#pragma once

#include "blitlens/video_widget.hpp"
#include "core/image/view_settings.hpp"
#include "ui/session/capability_probe.hpp"
#include "ui/session/player_link.hpp"

class QLabel;

namespace blitlens::ui {

class ViewTags;
class WipeHandle;

/// The viewer's video area: a VideoWidget that shows a Player's frames. It adds the wipe handle,
/// the labels that describe the view, and the hint for an empty window.
class Screen : public VideoWidget {
  Q_OBJECT

 public:
  Screen(PlayerLink& link, const CapabilityProbe& capability_probe, QWidget* parent = nullptr);

  /// Describes the frame that was drawn last.
  const std::optional<FrameMetadata>& shown() const;
  /// Downloads the frame on screen in the form that a snapshot has: filtered, in its displayed
  /// colours, upright and at its stored size.
  QImage grab_frame();

  const ViewSettings& view_settings() const;
  void set_view_settings(const ViewSettings& view_settings);
  /// Where the picture is drawn in the pane that contains this position. Empty if there is no
  /// frame.
  std::optional<Placement> placement_at(QPointF position) const;

  // These zoom about the point under the pointer, or about the middle if the pointer is outside.
  /// Zooms to the next power of two, up (1) or down (-1).
  void zoom_by_power_of_two(int direction);
  void zoom_to_actual_size();

  /// Sets whether the overlay lists each stage's timing.
  void show_details(bool shown);
  bool is_scale_visible() const;
  /// Goes back to an automatic range, no exposure and no colour map.
  void reset_display();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void on_status_changed(const PlaybackStatus& status);
  void follow_input(const PlaybackStatus& status);
  void refresh_tools();

  PlayerLink* link_;
  WipeHandle* wipe_;
  ViewTags* tags_;
  std::shared_ptr<const Histogram> histogram_;
  QLabel* hint_;
  Input input_;
  bool is_input_new_ = false;  // until its first frame is published
  std::optional<FrameMetadata> last_frame_;
  bool was_playing_ = false;
  bool is_exposed_ = true;
};

}  // namespace blitlens::ui
