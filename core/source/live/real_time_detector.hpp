#pragma once

#include <deque>
#include <optional>

#include "core/base/time.hpp"

namespace blitlens {

/// Tells from the arrival of frames whether a sender that can wait, such as a pipe, is sending in
/// real time. It watches the sender's lead, which is media time minus wall time. That is steady for
/// a camera, whatever backlog came first, and grows for a sender that is faster. A sender that
/// delivers in bursts does not count as real time, since its frames need pacing too.
class RealTimeDetector {
 public:
  /// False until a second of frames has shown it.
  bool is_real_time() const { return is_real_time_; }

  /// `time` is a frame's media time, in decoding order.
  void add(Duration time, Clock::time_point arrival);
  /// Says that the reader has kept the sender waiting, so recent arrivals show the reader's pace.
  void note_wait() { window_.clear(); }

 private:
  struct Sample {
    Clock::time_point arrival;
    Duration lead{};
  };

  std::deque<Sample> window_;
  // While in real time, the usual lead. Otherwise the lead at which pacing began.
  std::optional<Duration> baseline_;
  bool is_real_time_ = false;
};

}  // namespace blitlens
