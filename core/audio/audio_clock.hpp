#pragma once

#include <algorithm>
#include <optional>

#include "core/base/time.hpp"

namespace blitlens {

/// A clock that runs at the rate at which an audio device consumes samples. Without a device, or
/// while the device stalls or misbehaves, it runs at the wall clock's rate. Not thread-safe.
class AudioClock {
 public:
  /// This clock's time at the wall clock's time `wall`.
  Clock::time_point at(Clock::time_point wall) const { return std::max(wall + offset_, held_at_); }

  /// Stops the clock at `time` until the wall clock reaches `wall`. A later call replaces this one.
  void hold(Clock::time_point time, Clock::time_point wall);

  struct Buffer {
    Clock::time_point start;  ///< when its first sample is heard, by this clock
    /// How far that is from the end of the previous buffer. Zero unless the device has stalled or
    /// raced, in which case the sound has to jump, because the clock does not.
    Duration jump{};
  };
  /// Counts the device's next buffer, whose first sample is heard at the wall clock's time `wall`.
  Buffer advance(Clock::time_point wall, Duration length);
  /// Moves the clock and the device's position together.
  void shift(Duration by);

 private:
  Duration offset_{};  // from the wall clock
  Clock::time_point held_at_ = Clock::time_point::min();
  std::optional<Clock::time_point> next_start_;
  int steady_buffers_ = 0;  // since the last jump
};

}  // namespace blitlens
