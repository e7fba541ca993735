#include "core/playback/warm_up.hpp"

#include <algorithm>

namespace blitlens {

void WarmUp::start_if_ready(bool is_drawn, Clock::time_point now) {
  const Clock::time_point first_asked_at = first_asked_at_.value_or(now);
  first_asked_at_ = first_asked_at;
  if (is_drawn || now >= first_asked_at + longest_wait) {
    started_at_ = now;
    has_given_up_ = !is_drawn;
  }
}

bool WarmUp::is_on(Clock::time_point now, bool is_probing) const {
  return started_at_ && !has_given_up_ && (is_probing || now < *started_at_ + length);
}

void WarmUp::note_frame(Duration wait) {
  // Three late frames in a row, or more than one in five for long, are not a slow start.
  constexpr int strain_of_late_frame = 4;
  constexpr int most_strain = 3 * strain_of_late_frame;
  strain_ = wait > Duration{} ? strain_ + strain_of_late_frame : std::max(strain_ - 1, 0);
  waited_ += wait;
  has_given_up_ = has_given_up_ || strain_ >= most_strain || wait >= longest_wait;
}

}  // namespace blitlens
