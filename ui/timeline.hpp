#pragma once

#include <QToolBar>

#include "core/pipeline/playback.hpp"

class QLabel;
class QSlider;

namespace blitlens::ui {

/// The bar under the video: transport buttons, a slider over the frames, and the position.
class Timeline : public QToolBar {
  Q_OBJECT

 public:
  explicit Timeline(const QList<QAction*>& transport, QWidget* parent = nullptr);

  void follow(const PlaybackStatus& status);

 signals:
  void seek_wanted(blitlens::FrameNumber number);
  /// Dragging holds playback, and letting go resumes it.
  void playing_wanted(bool playing);

 private:
  QSlider* slider_;
  QLabel* frame_;
  QLabel* time_;
  bool is_playing_ = false;
  bool resume_after_drag_ = false;
};

}  // namespace blitlens::ui
