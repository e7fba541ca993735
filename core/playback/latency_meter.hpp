#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include "core/image/frame.hpp"

namespace blitlens {

/// Measures the time from the arrival of a live frame until the window has drawn it. Thread-safe.
class LatencyMeter {
 public:
  /// Says that this frame is on its way to the window.
  void expect(FrameNumber number, Clock::time_point arrival);
  /// Ignored unless the frame is expected.
  void note_drawn(FrameNumber number, Clock::time_point now);
  void reset();

  /// The median latency of the last 31 frames that were drawn. Empty if there are none.
  std::optional<Duration> median() const;

 private:
  mutable std::mutex mutex_;  // guards the fields below
  std::deque<std::pair<FrameNumber, Clock::time_point>> expected_;
  std::deque<Duration> latencies_;
};

}  // namespace blitlens
