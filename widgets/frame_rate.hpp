#pragma once

#include <deque>
#include <optional>

#include "core/image/frame.hpp"

namespace blitlens::ui {

/// How fast new frames have been drawn in the last two seconds.
class FrameRate {
 public:
  /// `step` is how many frames on this one is from the one drawn before it.
  void add(FrameNumber step = 1);
  void restart() { recent_.clear(); }

  /// Empty until there have been two.
  std::optional<double> per_second() const;
  /// Of the frames that passed in that time, those that were not drawn.
  double skipped_share() const;

 private:
  struct Drawn {
    Clock::time_point time;
    FrameNumber step = 1;
  };

  std::deque<Drawn> recent_;
};

}  // namespace blitlens::ui
