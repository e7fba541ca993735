#pragma once

#include <QToolBar>

#include "core/playback/playback.hpp"

class QLabel;
class QLineEdit;
class QToolButton;

namespace blitlens::ui {

class FrameSlider;

/// The bar under the video: transport buttons, a slider over the frames, the position and
/// the speed.
class Timeline : public QToolBar {
  Q_OBJECT

 public:
  Timeline(const QList<QAction*>& transport, QMenu& speeds, QWidget* parent = nullptr);

  void update_from(const PlaybackStatus& status);
  /// Focuses the frame number box and selects its text.
  void ask_for_frame();

 signals:
  void seek_requested(blitlens::FrameNumber number);
  /// Asks to pause when a drag starts or a frame is typed, and to restore playback when a drag
  /// ends.
  void playing_requested(bool playing);

 private:
  void go_to_typed_frame();

  FrameSlider* slider_;
  QLineEdit* frame_;
  QLabel* last_frame_;
  QLabel* time_;
  QToolButton* speed_;
  FrameNumber number_ = 0;
  bool is_playing_ = false;
  bool resume_after_drag_ = false;
};

}  // namespace blitlens::ui
