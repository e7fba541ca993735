#pragma once

#include <cstdint>

#include "core/base/time.hpp"
#include "core/media/ffmpeg.hpp"

// Between times and FFmpeg's timestamps, to the nearest.
namespace blitlens {

inline constexpr AVRational duration_tick{1, Duration::period::den};

inline std::int64_t to_ticks(Duration time, AVRational tick) {
  return av_rescale_q(time.count(), duration_tick, tick);
}

inline Duration from_ticks(std::int64_t ticks, AVRational tick) {
  return Duration(av_rescale_q(ticks, tick, duration_tick));
}

}  // namespace blitlens
