#include "core/playback/pacer.hpp"

namespace blitlens {

void Pacer::start(const Presentation& frame, Clock::time_point now) {
  last_ = frame;
  last_due_ = now;
}

Clock::time_point Pacer::due(const Presentation& next) const {
  const bool goes_on = !pace_.is_backward && next.number == last_.number + 1;
  return last_due_ + at_speed(goes_on ? next.time - last_.time : last_.duration);
}

Pacer::Decision Pacer::pass(const Presentation& next, Clock::time_point now, bool can_catch_up) {
  // Beyond this the machine was suspended or the process stopped, and nobody wants a race to catch
  // up.
  constexpr std::chrono::seconds longest_lag(2);

  const Clock::time_point next_due = due(next);
  const Duration lag = now - next_due;
  const bool is_over = lag >= at_speed(next.duration);
  // Going back to the start restarts the decoder, which is no reason to lose the first frames.
  const bool has_looped = next.number != last_.number + (pace_.is_backward ? -1 : 1);
  const bool may_drop = can_catch_up && !has_looped && pace_.speed != Pace::unpaced;
  if (is_over && (!may_drop || lag > longest_lag)) {
    start(next, now);
    return Decision::show;
  }
  start(next, next_due);
  return is_over ? Decision::drop : Decision::show;
}

Duration Pacer::at_speed(Duration time) const {
  return std::chrono::round<Duration>(time / pace_.speed);
}

}  // namespace blitlens
