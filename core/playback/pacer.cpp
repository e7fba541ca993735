#include "core/playback/pacer.hpp"

namespace blitlens {

void Pacer::start(const Presentation& frame, Clock::time_point now) {
  last_ = frame;
  last_due_ = now;
}

Clock::time_point Pacer::due(const Presentation& next) const {
  const bool is_consecutive = !pace_.is_backward && next.number == last_.number + 1;
  return last_due_ + at_speed(is_consecutive ? next.time - last_.time : last_.duration);
}

Pacer::Decision Pacer::pass(const Presentation& next, Clock::time_point now, bool can_catch_up) {
  // A longer lag means that the machine was suspended or the process was stopped. Playback then
  // resumes from where it was, instead of dropping frames to catch up.
  constexpr std::chrono::seconds longest_lag(2);

  const Clock::time_point next_due = due(next);
  const Duration lag = now - next_due;
  const bool is_late = lag >= at_speed(next.duration);
  // Looping restarts the decoder. That delay should not cause the first frames to be dropped.
  const bool has_looped = next.number != last_.number + (pace_.is_backward ? -1 : 1);
  const bool may_drop = can_catch_up && !has_looped && pace_.speed != Pace::unpaced;
  if (is_late && (!may_drop || lag > longest_lag)) {
    start(next, now);
    return Decision::show;
  }
  start(next, next_due);
  return is_late ? Decision::drop : Decision::show;
}

Duration Pacer::at_speed(Duration time) const {
  return std::chrono::round<Duration>(time / pace_.speed);
}

}  // namespace blitlens
