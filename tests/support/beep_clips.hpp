#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "core/audio/audio_device.hpp"

// Clips in which a flash and a beep coincide once a second. Their place within the second varies,
// so that sound which is whole seconds off does not match either.
namespace blitlens::test {

/// The number of the frame, at 25 frames/s, with which this second's flash begins.
constexpr int flash_frame(int second) {
  return (25 * second) + 5 + (2 * (second % 5));
}

/// An FFmpeg expression that is true for the 120 ms from each `flash_frame` on.
inline constexpr auto during_flash = "between(mod(t,1)-0.08*mod(floor(t),5),0.199,0.319)";

inline std::string flash_source(double seconds) {
  return fmt::format("-f lavfi -i \"color=s=64x48:d={},drawbox=c=white:t=fill:enable='{}'\" ",
                     seconds, during_flash);
}

/// `filters` follow the beeps, and begin with a comma.
inline std::string beep_source(double seconds, int rate = 48000, const std::string& filters = "") {
  return fmt::format(
      "-f lavfi -i \"sine=1000:d={}:r={}:samples_per_frame={},volume=0:enable='not({})'{}\" ",
      seconds, rate, rate / 50, during_flash, filters);
}

/// Finds where beeps begin in playback's samples.
class BeepFinder {
 public:
  /// The positions, counted over all calls, of the beeps that begin in these samples.
  std::vector<std::int64_t> find(std::span<const float> samples) {
    constexpr float threshold = 0.015F;
    constexpr int shortest_pause = 2000;
    std::vector<std::int64_t> onsets;
    for (std::size_t i = 0; i < samples.size(); i += playback_channels, ++position_) {
      if (std::abs(samples[i]) > threshold) {
        if (position_ >= quiet_until_) {
          onsets.push_back(position_);
        }
        quiet_until_ = position_ + shortest_pause;
      }
    }
    return onsets;
  }
  std::int64_t position() const { return position_; }

 private:
  std::int64_t position_ = 0;
  std::int64_t quiet_until_ = 0;
};

inline float peak_of(std::span<const float> samples) {
  const auto [low, high] = std::ranges::minmax(samples);
  return std::max(-low, high);
}

}  // namespace blitlens::test
