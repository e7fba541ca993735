#pragma once

#include <optional>

#include "core/base/time.hpp"

namespace blitlens {

/// The start of a video's playback, when much happens for the first time: the window is mapped and
/// painted, shaders and kernels are loaded, and the capability probe opens every API. The clock
/// starts only once the first frame is on screen. After that it waits for a late frame instead of
/// dropping it, until playback has run for a while or has proved to be simply too slow.
class WarmUp {
 public:
  /// The longest that the clock waits for the window to draw a frame.
  static constexpr Duration longest_wait = std::chrono::seconds(1);
  static constexpr Duration length = std::chrono::seconds(2);

  /// Whether the clock has started.
  bool has_started() const { return started_at_.has_value(); }
  /// Starts the clock if the first frame has been drawn, or the window takes too long.
  void start_if_ready(bool is_drawn, Clock::time_point now);

  /// Whether a late frame is waited for. `is_probing` extends the warm-up.
  bool is_on(Clock::time_point now, bool is_probing) const;
  /// Records how long the clock has waited for a frame, which is zero if it was on time.
  void note_frame(Duration wait);
  /// The sum of those waits.
  Duration waited() const { return waited_; }

 private:
  std::optional<Clock::time_point> first_asked_at_;
  std::optional<Clock::time_point> started_at_;
  int strain_ = 0;  // rises with each late frame, and falls with each that is on time
  bool has_given_up_ = false;
  Duration waited_{};
};

}  // namespace blitlens
