#pragma once

#include <deque>
#include <optional>

#include "core/image/frame.hpp"

namespace blitlens::ui {

/// Measures the rate at which new frames were drawn over the last two seconds.
class FrameRate {
 public:
  /// Records a drawn frame. `step` is its distance, in frames, from the frame drawn before it.
  void add(FrameNumber step = 1);
  void restart() { recent_.clear(); }

  /// Frames drawn per second, or nothing until two frames have been drawn.
  std::optional<double> per_second() const;
  /// The fraction of the video's frames in the measured period that were skipped rather than drawn.
  double skipped_fraction() const;

 private:
  struct Drawn {
    Clock::time_point time;
    FrameNumber step = 1;
  };

  std::deque<Drawn> recent_;
};

}  // namespace blitlens::ui
