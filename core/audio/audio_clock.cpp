#include "core/audio/audio_clock.hpp"

namespace blitlens {

void AudioClock::hold(Clock::time_point time, Clock::time_point wall) {
  held_at_ = time;
  shift(time - (wall + offset_));
}

AudioClock::Buffer AudioClock::advance(Clock::time_point wall, Duration length) {
  // A larger difference is no longer the jitter of the device's thread.
  constexpr std::chrono::milliseconds most_jitter(120);
  // The clock takes up this fraction of each difference, which evens out the jitter.
  constexpr int smoothing = 8;
  // A device that takes samples as fast as it gets them jumps before it has taken this many
  // buffers.
  constexpr int buffers_until_trusted = 8;

  Buffer buffer{next_start_.value_or(wall + offset_)};
  if (const Duration ahead = buffer.start - (wall + offset_); abs(ahead) > most_jitter) {
    buffer = {wall + offset_, -ahead};
    steady_buffers_ = 0;
  } else if (steady_buffers_ < buffers_until_trusted) {
    ++steady_buffers_;
  } else {
    offset_ += ahead / smoothing;
  }
  next_start_ = buffer.start + length;
  return buffer;
}

void AudioClock::shift(Duration by) {
  offset_ += by;
  if (next_start_) {
    *next_start_ += by;
  }
}

}  // namespace blitlens
