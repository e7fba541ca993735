#pragma once

#include <cstdint>
#include <limits>

#include "core/image/frame.hpp"

namespace blitlens {

struct Pace {
  static constexpr double slowest = 0.1;
  static constexpr double fastest = 8;
  static constexpr double unpaced = std::numeric_limits<double>::infinity();

  double speed = 1;
  bool is_backward = false;

  bool operator==(const Pace&) const = default;
};

/// Maps frame timestamps to a clock, and decides which frames are too late to show. The caller
/// passes in the time, which may be the wall clock's or an audio device's.
class Pacer {
 public:
  const Pace& pace() const { return pace_; }
  void set_pace(const Pace& pace) { pace_ = pace; }

  /// Restarts the clock, with `frame` counted as being on screen from `now`.
  void start(const Presentation& frame, Clock::time_point now);

  /// When `next` should appear, given that it follows the last frame passed to `start` or `pass`.
  Clock::time_point due(const Presentation& next) const;

  /// The last frame passed to `start` or `pass`, when it was due, and when its time is over.
  const Presentation& last() const { return last_; }
  Clock::time_point last_due() const { return last_due_; }
  Clock::time_point last_end() const { return last_due_ + at_speed(last_.duration); }
  /// When half of that frame's time is over.
  Clock::time_point halfway() const { return last_due_ + at_speed(last_.duration / 2); }

  enum class Decision : std::uint8_t { show, drop };
  /// Advances to a frame that is due, and decides whether to show it. The frame is dropped if its
  /// whole display interval has elapsed and `can_catch_up` is true, meaning that later frames can
  /// be decoded faster than real time. If `can_catch_up` is false, playback slows down instead.
  Decision pass(const Presentation& next, Clock::time_point now, bool can_catch_up);

 private:
  Duration at_speed(Duration time) const;

  Pace pace_;
  Presentation last_;
  Clock::time_point last_due_;
};

}  // namespace blitlens
