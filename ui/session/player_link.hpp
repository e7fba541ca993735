#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include <QObject>
#include <QTimer>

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
  /// Takes the place of most `changed` signals while a real-time source plays, and is for the
  /// picture alone. If any other widget changes with a frame, Qt repaints and uploads all of the
  /// window around and over the picture, which delays that frame.
  void frame_changed(const blitlens::PlaybackStatus& status);
  void notice(const QString& text);
  /// A request given to Playback::open has failed. `notice` has just been emitted with `why`.
  void open_failed(const blitlens::OpenRequest& request, const QString& why);

 private:
  Player::Listener listener();
  void on_change();
  void announce();

  DisplayGl gl_;
  std::atomic<bool> change_is_queued_ = false;
  /// The request that was playing in real time when `changed` was last emitted, and when that was.
  std::optional<std::uint64_t> real_time_request_;
  Clock::time_point changed_at_;
  QTimer late_change_;  // emits the `changed` that was held back, if no frame comes to do so
  Player player_;
};

/// The decoder for work that opens the player's file separately.
DecoderChoice background_decoder(const PlaybackStatus& status);

}  // namespace blitlens::ui
