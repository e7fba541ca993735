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

/// Ties frame times to the wall clock, and decides which frames are too late to show.
class Pacer {
 public:
  const Pace& pace() const { return pace_; }
  void set_pace(const Pace& pace) { pace_ = pace; }

  /// Takes `frame` as on screen from `now`.
  void start(const Presentation& frame, Clock::time_point now);

  /// When the frame after the last one passed is due.
  Clock::time_point due(const Presentation& next) const;

  enum class Decision : std::uint8_t { show, drop };
  /// Passes a frame that is due. It is dropped if all its time is over and `can_catch_up`, that is,
  /// a later frame can be had sooner than real time. Otherwise playback slows down instead.
  Decision pass(const Presentation& next, Clock::time_point now, bool can_catch_up);

 private:
  Duration at_speed(Duration time) const;

  Pace pace_;
  Presentation last_;
  Clock::time_point last_due_;
};

}  // namespace blitlens
