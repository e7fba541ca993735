#pragma once

#include <QStatusBar>

#include "core/playback/playback.hpp"

class QLabel;

namespace blitlens::ui {

/// Shows the video's format, the decoder, the strategy and the dropped-frame count, whether or not
/// the overlay is on. It also shows the probed pixel's values.
class StatusBar : public QStatusBar {
  Q_OBJECT

 public:
  explicit StatusBar(QWidget* parent = nullptr);

  void update_from(const PlaybackStatus& status);

 private:
  QLabel* video_;
  QLabel* pixel_;
  QLabel* pipeline_;
};

}  // namespace blitlens::ui
