#include "core/media/decode/frame_clock.hpp"

#include <algorithm>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// A timestamp beyond these is corrupt, and the clock goes on from it as if it had been on time.
constexpr Duration longest_still = 24h;
constexpr Duration longest_lag = 1s;

}  // namespace

FrameClock::FrameClock(Ratio nominal_rate)
    : nominal_duration_(from_ticks(1, {nominal_rate.denominator, nominal_rate.numerator})) {}

void FrameClock::restart(Duration time) {
  time_ = time;
  duration_ = {};
  origin_ = last_stamp_ = std::nullopt;
}

Duration FrameClock::advance(std::optional<Duration> media_time, Duration duration) {
  Duration step = duration_;
  if (media_time && media_time != last_stamp_) {
    const Duration wanted = origin_ ? *media_time - *origin_ - time_ : Duration::max();
    if (wanted > longest_still || wanted < -longest_lag) {
      origin_ = *media_time - (time_ + step);
    } else {
      step = wanted > Duration{} ? wanted : std::max(duration_ / 8, 1ns);  // to catch up
    }
    last_stamp_ = media_time;
  }
  time_ += step;
  duration_ = duration > Duration{} ? duration : nominal_duration_;
  return time_;
}

void FrameClock::end_at(Duration media_time) {
  // Headers round the length, to milliseconds at worst.
  if (const Duration left = media_time - origin_.value_or(media_time) - time_;
      left > duration_ + 2ms && left <= longest_still) {
    duration_ = left;
  }
}

}  // namespace blitlens
