#pragma once

#include <QStatusBar>

#include "core/pipeline/playback.hpp"

class QLabel;

namespace blitlens::ui {

/// What is playing, and through what, whether or not the overlay is on.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  explicit StatusBar(QWidget* parent = nullptr);

  void follow(const PlaybackStatus& status);

 private:
  QLabel* video_;
  QLabel* route_;
};

}  // namespace blitlens::ui
