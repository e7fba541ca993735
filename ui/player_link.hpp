#pragma once

#include <atomic>

#include <QObject>

#include "core/pipeline/player.hpp"
#include "ui/display.hpp"

namespace blitlens::ui {

/// A Player on the display's GL, whose news arrives as signals on the GUI thread.
class PlayerLink : public QObject {
  Q_OBJECT

 public:
  PlayerLink();

  Player& player() { return player_; }

  /// Calls a method of Playback on the player's thread, with copies of the arguments.
  template <class... Parameters, class... Arguments>
  void post(void (Playback::*method)(Parameters...), const Arguments&... arguments) {
    player_.post([=](Playback& playback) { (playback.*method)(arguments...); });
  }

 signals:
  /// Many changes come as one if the GUI is busy.
  void changed(const blitlens::PlaybackStatus& status);
  void notice(const QString& text);

 private:
  void on_change();

  DisplayGl gl_;
  std::atomic<bool> change_is_queued_ = false;
  Player player_;
};

}  // namespace blitlens::ui
