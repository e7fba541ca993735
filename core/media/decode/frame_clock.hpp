#pragma once

#include <optional>

#include "core/base/time.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

/// Gives frames, taken in display order, times that start at 0 and always increase. A frame keeps
/// the media time of its packet wherever that is possible, so the picture stays with the sound.
/// Where a time is missing or repeats, the frame before lasts as long as its packet said.
class FrameClock {
 public:
  explicit FrameClock(Ratio nominal_rate);

  /// Gives the next frame this time, whatever its media time.
  void restart(Duration time);

  /// The next frame's time. A duration of 0 is not known.
  Duration advance(std::optional<Duration> media_time, Duration duration);
  /// Says that the latest frame is the last, and lasts until this media time.
  void end_at(Duration media_time);
  /// When the latest frame should end.
  Duration end() const { return time_ + duration_; }

 private:
  Duration nominal_duration_;
  Duration time_{};
  Duration duration_{};                 // 0 before the first frame
  std::optional<Duration> origin_;      // the media time of time 0
  std::optional<Duration> last_stamp_;  // the latest media time that it was given
};

}  // namespace blitlens
