#pragma once

#include "blitlens/video_widget.hpp"
#include "core/image/view_settings.hpp"
#include "ui/screen/selection.hpp"
#include "ui/session/capability_probe.hpp"
#include "ui/session/player_link.hpp"

class QLabel;

namespace blitlens::ui {

class Overlay;
class SelectionFrame;
class ViewTags;
class WipeHandle;

/// The viewer's video area: a VideoWidget that shows a Player's frames. It adds the wipe handle,
/// the selection, the crop, the labels that describe the view, and the hint for an empty window.
class Screen : public VideoWidget {
  Q_OBJECT

 public:
  Screen(PlayerLink& link, const CapabilityProbe& capability_probe, QWidget* parent = nullptr);

  /// Describes the frame that was drawn last.
  const std::optional<FrameMetadata>& shown() const;
  /// Downloads the frame on screen in the form that a snapshot has: filtered, in its displayed
  /// colours, upright, cropped and unscaled. Of two pictures it takes the one that the flip
  /// shows, or else the filtered one, which is A of two videos.
  QImage grab_frame();
  /// Whether the flip shows Frame::reference, which is B of two videos.
  bool shows_reference_alone() const;
  /// The number of the picture that `grab_frame` gives, in its own video.
  FrameNumber grabbed_number() const;

  const ViewSettings& view_settings() const;
  void set_view_settings(const ViewSettings& view_settings);
  /// Where the picture is drawn in the pane that contains this position. Empty if there is no
  /// frame.
  std::optional<Placement> placement_at(QPointF position) const;

  Selection& selection() { return selection_; }
  /// Where the selection is drawn, in the widget's coordinates.
  QRectF selection_outline() const;
  /// Whether a plain drag selects instead of panning.
  bool is_select_tool_on() const;
  void set_select_tool_on(bool on);

  /// The part of the upright picture that is shown and saved. Empty for all of it.
  const std::optional<Rect>& crop() const { return view_settings().crop; }
  /// Also fits the picture to the window. The crop is removed when a picture comes that it does not
  /// fit in.
  void crop_to_selection();
  /// Selects what was the crop, so that it can be adjusted and applied again.
  void remove_crop();
  /// Changes the crop without emitting `crop_edited`, as undoing does.
  void set_crop(const std::optional<Rect>& crop);

  /// Sets whether a label on the picture says that the filters are bypassed.
  void show_bypass(bool is_bypassed);

  // These zoom about the point under the pointer, or about the middle if the pointer is outside.
  /// Zooms to the next power of two, up (1) or down (-1).
  void zoom_by_power_of_two(int direction);
  void zoom_to_actual_size();

  Overlay& overlay() const;
  /// Sets whether the overlay is the full one, or the strip.
  void show_details(bool shown);
  bool is_scale_visible() const;
  /// Goes back to an automatic range, no exposure and no colour map.
  void reset_display();

 signals:
  /// The picture may have moved or changed its scale, by a change of the view or of the widget's
  /// size.
  void placement_changed();
  void pointer_left();
  /// The user has cropped the picture, or removed the crop.
  void crop_edited(const std::optional<blitlens::Rect>& before);
  /// Describes a change that the screen made by itself, such as removing the crop.
  void notice(const QString& message);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void on_status_changed(const PlaybackStatus& status);
  void follow_input(const PlaybackStatus& status);
  void follow_picture_size();
  void follow_placement();
  void refresh_tools();

  PlayerLink* link_;
  Selection selection_;
  SelectionFrame* selection_frame_;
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
