#pragma once

#include "blitlens/video_widget.hpp"
#include "core/image/view_settings.hpp"
#include "ui/session/capability_probe.hpp"
#include "ui/session/player_link.hpp"

class QLabel;

namespace blitlens::ui {

class ViewTags;
class WipeHandle;

/// The viewer's picture: the public VideoWidget, showing a player's frames. It adds the handle of
/// the wipe, the labels that describe the view, and the hint for an empty window.
class Screen : public VideoWidget {
  Q_OBJECT

 public:
  Screen(PlayerLink& link, const CapabilityProbe& capability_probe, QWidget* parent = nullptr);

  /// Describes the frame that was drawn last.
  const std::optional<FrameMetadata>& shown() const;
  /// That frame as a snapshot has it: filtered, upright and at its stored size. Downloads it.
  QImage grab_frame();

  const ViewSettings& view_settings() const;
  void set_view_settings(const ViewSettings& view_settings);
  /// Of the picture in the pane that contains this position. Empty without a frame.
  std::optional<Placement> placement_at(QPointF position) const;

  // These keep the point under the pointer where it is, or else the middle.
  /// Zooms to the next power of two, up (1) or down (-1).
  void zoom_by_octave(int direction);
  void zoom_to_actual_size();

  /// Whether the overlay lists the stages' timings.
  void show_details(bool shown);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void follow(const PlaybackStatus& status);
  void refresh_tools();

  PlayerLink* link_;
  WipeHandle* wipe_;
  ViewTags* tags_;
  std::shared_ptr<const Histogram> histogram_;
  QLabel* hint_;
  bool was_playing_ = false;
  bool is_exposed_ = true;
};

}  // namespace blitlens::ui
