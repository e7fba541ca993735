#pragma once

#include <atomic>

#include <QObject>

#include "core/playback/player.hpp"
#include "ui/session/display.hpp"

namespace blitlens::ui {

/// Owns a Player that uses the display's OpenGL, and turns its callbacks into Qt signals on the GUI
/// thread.
class PlayerLink : public QObject {
  Q_OBJECT

 public:
  PlayerLink();

  Player& player() { return player_; }

  /// Queues a call to a Playback method on the player's thread, with copies of the arguments. Does
  /// not wait for the call.
  template <class... Parameters, class... Arguments>
  void post(void (Playback::*method)(Parameters...), const Arguments&... arguments) {
    player_.post([=](Playback& playback) { (playback.*method)(arguments...); });
  }

 signals:
  /// The playback status has changed. Changes are coalesced while the GUI thread is busy.
  void changed(const blitlens::PlaybackStatus& status);
  void notice(const QString& text);
  /// A request given to Playback::open has failed. `notice` has just been emitted with `why`.
  void open_failed(const blitlens::OpenRequest& request, const QString& why);

 private:
  Player::Listener listener();
  void on_change();

  DisplayGl gl_;
  std::atomic<bool> change_is_queued_ = false;
  Player player_;
};

}  // namespace blitlens::ui
