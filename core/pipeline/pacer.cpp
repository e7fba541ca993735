#include "core/pipeline/pacer.hpp"

namespace blitlens {

void Pacer::start(const Presentation& frame, Clock::time_point now) {
  last_ = frame;
  last_due_ = now;
}

Clock::time_point Pacer::due(const Presentation& next) const {
  return last_due_ + (next.number > last_.number ? next.time - last_.time : last_.duration);
}

Pacer::Verdict Pacer::pass(const Presentation& next, Clock::time_point now, bool can_catch_up) {
  // Beyond this the machine was suspended or the process stopped, and nobody wants a race to catch
  // up.
  constexpr std::chrono::seconds longest_lag(2);

  const Clock::time_point next_due = due(next);
  const Duration lag = now - next_due;
  const bool is_over = lag >= next.duration;
  // Going back to the start restarts the decoder, which is no reason to lose the first frames.
  const bool has_looped = next.number <= last_.number;
  if (is_over && (!can_catch_up || has_looped || lag > longest_lag)) {
    start(next, now);
    return Verdict::show;
  }
  start(next, next_due);
  return is_over ? Verdict::drop : Verdict::show;
}

}  // namespace blitlens
