#pragma once

#include <memory>

#include <QObject>

#include "core/base/frame_or_time.hpp"
#include "core/media/index/jumps.hpp"
#include "ui/controls/actions.hpp"
#include "ui/session/player_link.hpp"

namespace blitlens::ui {

// Call these two only on the player's thread.

/// Where the player is, or empty if it shows nothing.
std::optional<Jumps::Place> place_of(const Playback& playback);
/// Pauses on the last frame, or returns to the newest picture of a live source that is running.
void go_to_end(Playback& playback);

/// Moves the player to a frame or a time, and handles the actions that jump by seconds and by
/// keyframe. The jumps are worked out on the player's thread, where each sees the one before it.
class Seeker : public QObject {
 public:
  Seeker(const Actions& actions, PlayerLink& link, QObject* parent);

  void go_to(const FrameOrTime& position);

 private:
  /// Used only on the player's thread.
  struct State {
    Jumps jumps;
    std::uint64_t request_id = 0;  ///< of the video that the jumps were in
  };

  void post(std::function<std::optional<FrameNumber>(Jumps&, const Jumps::Place&)> jump);
  void cancel_jumps();

  PlayerLink* link_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
  SharedIndex index_;  // the last one that the jumps were resumed with
};

}  // namespace blitlens::ui
