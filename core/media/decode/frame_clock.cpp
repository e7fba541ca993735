#include "core/media/decode/frame_clock.hpp"

#include <algorithm>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// A timestamp that jumps further forwards or backwards than these limits is taken to be corrupt,
/// and the clock continues from it as if it had been on time.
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
      // A late frame gets a short step, so that the clock catches up.
      step = wanted > Duration{} ? wanted : std::max(duration_ / 8, 1ns);
    }
    last_stamp_ = media_time;
  }
  time_ += step;
  duration_ = duration > Duration{} ? duration : nominal_duration_;
  return time_;
}

void FrameClock::end_at(Duration media_time) {
  // Headers round the length, to milliseconds at worst, so a smaller difference is ignored.
  if (const Duration left = media_time - origin_.value_or(media_time) - time_;
      left > duration_ + 2ms && left <= longest_still) {
    duration_ = left;
  }
}

}  // namespace blitlens
