#pragma once

#include <cstdint>
#include <optional>

#include "core/base/time.hpp"
#include "core/media/demuxer.hpp"

namespace blitlens {

/// In a broadcast stream a longer gap is a splice. Elsewhere it is a still picture.
inline constexpr Duration longest_gap_in_a_broadcast = std::chrono::seconds(10);

/// Turns a stream's timestamps, taken in display order, into times that start at 0 and always
/// increase. Where a timestamp is missing, repeats or jumps, the frame before lasts as long as its
/// packet said.
class FrameClock {
 public:
  explicit FrameClock(const Demuxer& demuxer);

  /// Gives the next frame this time, whatever its timestamp.
  void restart(Duration time);

  /// The next frame's time. Both arguments are in the stream's units, and may be unknown.
  Duration advance(std::int64_t timestamp, std::int64_t duration);
  /// When the latest frame should end.
  Duration end() const { return time_ + duration_; }

 private:
  Duration to_duration(std::int64_t ticks) const;

  AVRational time_base_;
  Duration nominal_duration_;
  bool has_timestamps_;
  Duration longest_gap_;

  Duration time_{};
  Duration duration_{};
  std::optional<Duration> timestamp_;
};

}  // namespace blitlens
