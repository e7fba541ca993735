#pragma once

#include <cstdint>

#include "core/image/frame.hpp"

namespace blitlens {

/// Ties frame times to the wall clock, and decides which frames are too late to show.
class Pacer {
 public:
  /// Takes `frame` as on screen from `now`.
  void start(const Presentation& frame, Clock::time_point now);

  /// When the frame after the last one passed is due. After the file's last comes its first.
  Clock::time_point due(const Presentation& next) const;

  enum class Verdict : std::uint8_t { show, drop };
  /// Passes a frame that is due. It is dropped if all its time is over and `can_catch_up`, that is,
  /// a later frame can be had sooner than real time. Otherwise playback slows down instead.
  Verdict pass(const Presentation& next, Clock::time_point now, bool can_catch_up);

 private:
  Presentation last_;
  Clock::time_point last_due_;
};

}  // namespace blitlens
