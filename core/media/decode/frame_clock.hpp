#pragma once

#include <optional>

#include "core/base/time.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

/// Assigns times to frames in display order. The times start at 0 and always increase. They follow
/// the packets' media times wherever possible, so that video and audio stay in sync. Where a media
/// time is missing or repeated, the previous frame lasts for its packet's duration.
class FrameClock {
 public:
  explicit FrameClock(Ratio nominal_rate);

  /// Gives the next frame this time, whatever its media time.
  void restart(Duration time);

  /// Moves to the next frame and returns its time. A `duration` of 0 means unknown.
  Duration advance(std::optional<Duration> media_time, Duration duration);
  /// Marks the latest frame as the last, and extends it to this media time.
  void end_at(Duration media_time);
  /// When the latest frame should end.
  Duration end() const { return time_ + duration_; }

 private:
  Duration nominal_duration_;
  Duration time_{};
  Duration duration_{};                 // 0 before the first frame
  std::optional<Duration> origin_;      // the media time of time 0
  std::optional<Duration> last_stamp_;  // the latest media time passed to `advance`
};

}  // namespace blitlens
