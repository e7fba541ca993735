#pragma once

#include <vector>

#include <QPointer>
#include <QToolBar>

#include "ui/controls/actions.hpp"
#include "ui/session/player_link.hpp"
#include "ui/timeline/hover_preview.hpp"

class QHBoxLayout;
class QLabel;
class QLineEdit;
class QToolButton;
class QVBoxLayout;

namespace blitlens {
struct ImageSequence;
}

namespace blitlens::ui {

class FrameSlider;
class LiveButton;
class Screen;
class Seeker;
class Thumbnailer;

/// The bar under the video: transport buttons, a slider over the frames, the position and the
/// speed. For a live source the slider spans the cache, or all of a growing file. In a narrow
/// window it hides its least important parts.
class Timeline : public QToolBar {
  Q_OBJECT

 public:
  /// Thumbnails take their colours from `screen`.
  Timeline(const Actions& actions, PlayerLink& link, const Screen& screen, QMenu& speeds);
  ~Timeline() override;

  /// Adds the volume control at the right end. A narrow bar hides the control's slider.
  void add_control(QWidget* control);
  /// Adds a panel above the slider, which shares the bar's place in full screen.
  void add_panel(QWidget* panel);
  /// A still image has no transport. The bar is hidden unless it has a transport or a panel.
  void show_parts(bool has_transport, bool has_panel);
  const FrameSlider& slider() const { return *slider_; }
  /// Shows a card with the frame's thumbnail above `anchor`, a point in the window. `remark` is
  /// added to its caption.
  void preview(FrameNumber number, QPoint anchor, const QString& remark = {});
  void end_preview();
  void update_from(const PlaybackStatus& status);
  /// Focuses the box for a frame or a time, and selects its text.
  void ask_for_position();

 signals:
  /// The user has moved the slider. The timeline itself passes this on to the player.
  void seek_requested(blitlens::FrameNumber number);
  /// The slider has moved, or has another width or range.
  void slider_changed();
  /// Says why a typed position cannot be used.
  void refused(const QString& reason);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void lay_out(const Actions& actions);
  void fit_parts();
  bool applies(const QWidget* part) const;
  void show_file_extent(const PlaybackStatus& status);
  void show_live_extent(const PlaybackStatus& status, const LiveStatus& live);
  void go_to_typed_position();
  QString file_name_of(FrameNumber number) const;

  PlayerLink* link_;
  const Screen* screen_;
  Seeker* seeker_;
  QVBoxLayout* rows_;
  QWidget* panel_ = nullptr;
  QWidget* row_;
  QHBoxLayout* parts_;
  FrameSlider* slider_;
  LiveButton* live_;
  QLineEdit* frame_;
  QLabel* last_frame_;
  QLabel* file_name_;
  QLabel* time_;
  QLabel* length_;
  QToolButton* speed_;
  std::vector<QList<QWidget*>> optional_parts_;  // the most important first
  // These two are created at the first hover.
  QPointer<HoverPreview> preview_;  // the window owns it
  Thumbnailer* thumbnailer_ = nullptr;

  std::shared_ptr<const MediaInfo> video_;
  const ImageSequence* sequence_ = nullptr;  // owned by `video_`
  SharedIndex index_;                        // may be partial
  Presentation shown_;
  bool is_on_disk_ = false;  // so if it is live, it is a growing file
  bool is_live_ = false;
  bool has_thumbnails_ = false;
  bool is_real_time_ = false;
  bool is_playing_ = false;
  bool resume_after_drag_ = false;
};

}  // namespace blitlens::ui
