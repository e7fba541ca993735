#pragma once

#include <deque>
#include <optional>

#include "core/base/time.hpp"

namespace blitlens {

/// Tells from the arrival of frames whether a sender that can wait, such as a pipe, is sending in
/// real time. It watches the sender's lead, which is media time minus wall time. That is steady for
/// a camera, whatever backlog came first, and grows for a sender that is faster. For one that
/// delivers in bursts, it is the lead at the end of each burst that is steady.
class RealTimeDetector {
 public:
  /// Whether the frames come one by one in real time. False until a second of them has shown it.
  bool is_real_time() const { return is_real_time_; }
  /// Whether they come in real time but in bursts, and so need pacing. That takes three bursts and
  /// three seconds to show.
  bool is_real_time_in_bursts() const { return !is_real_time_ && usual_peak_; }
  /// If a viewer at `position` is further behind than such bursts require, the time to skip to.
  std::optional<Duration> catch_up_time(Duration position, Clock::time_point now) const;

  /// `time` is a frame's media time, in decoding order.
  void add(Duration time, Clock::time_point arrival);
  /// Says that the reader has kept the sender waiting, so recent arrivals show the reader's pace.
  void note_wait();

 private:
  struct Sample {
    Clock::time_point arrival;
    Duration lead{};

    Duration time() const { return lead + arrival.time_since_epoch(); }
  };
  /// Frames that arrived with no silence between them.
  struct Burst {
    Sample first;
    Sample last;
    Duration silence_before{};
  };

  void add_to_bursts(const Sample& sample);
  void judge_bursts();
  bool is_amid_bursts() const;
  /// How much a sender of bursts may vary before that means anything.
  Duration slack() const;

  std::deque<Sample> window_;
  // While in real time, the usual lead. Otherwise the lead at which pacing began.
  std::optional<Duration> baseline_;
  bool is_real_time_ = false;

  Sample newest_;
  std::deque<Burst> bursts_;            // the last may still be arriving
  std::optional<Duration> usual_peak_;  // the lead at a burst's end, while that is steady
  Duration burst_length_{};
};

}  // namespace blitlens
