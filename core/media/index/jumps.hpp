#pragma once

#include <optional>

#include "core/media/index/frame_index.hpp"

namespace blitlens {

/// Turns jumps by time and by keyframe into frame numbers. Each call returns the frame to seek to,
/// or nothing if the position should stay.
///
/// Successive jumps add up in time, so that ten of a second are ten seconds at any frame rate. If
/// the index does not reach far enough yet, a jump by time goes to an estimate and a jump by
/// keyframe waits. `resume` finishes both.
class Jumps {
 public:
  /// Where the player is.
  struct Place {
    FrameNumber position = 0;  ///< the target of a pending seek, or else the frame on screen
    Presentation shown;
    SharedIndex index;  ///< may be partial or null
    Ratio nominal_rate{25, 1};
    bool is_playing = false;

    /// When the frame at `position` starts. An estimate if it is neither indexed nor on screen.
    Duration time() const;
  };

  std::optional<FrameNumber> to_time(Duration time, const Place& place);
  /// Moves by at least one frame, even if the frame lasts longer than `offset`.
  std::optional<FrameNumber> by_time(Duration offset, const Place& place);
  /// Goes to the next (1) or previous (-1) keyframe.
  std::optional<FrameNumber> by_keyframe(int direction, const Place& place);

  /// Call when the index has grown.
  std::optional<FrameNumber> resume(const Place& place);
  /// Forgets the earlier jumps. Call after any other kind of seek.
  void cancel() { *this = {}; }

 private:
  std::optional<FrameNumber> finish_keyframes(const Place& place);

  std::optional<FrameNumber> target_;  // where the last jump went, or where a waiting one starts
  std::optional<Duration> time_;       // the time that it aimed at, if it was not to a keyframe
  bool is_estimate_ = false;
  int waiting_keyframes_ = 0;  // negative for backwards
};

}  // namespace blitlens
