#include "core/audio/track_reader.hpp"

#include <algorithm>

#include "core/audio/audio_device.hpp"

namespace blitlens {

SoundFormat playback_format(int rate) {
  SoundFormat format{AV_SAMPLE_FMT_FLT, rate};
  av_channel_layout_default(&format.layout, playback_channels);
  return format;
}

void copy_overlap(const SoundDecoder::Block& block, std::int64_t first, std::span<float> samples) {
  const std::int64_t from = std::max(block.position, first);
  const std::int64_t to = std::min(block.end(), first + (std::ssize(samples) / playback_channels));
  if (from < to) {
    const auto* decoded = reinterpret_cast<const float*>(block.frame->data[0]);
    std::copy_n(decoded + ((from - block.position) * playback_channels),
                (to - from) * playback_channels,
                samples.begin() + ((from - first) * playback_channels));
  }
}

}  // namespace blitlens
