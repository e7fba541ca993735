#include "core/audio/live_sound_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/audio/audio_device.hpp"

namespace blitlens {

LiveSoundReader::LiveSoundReader(std::shared_ptr<const LiveSound> sound, int track, int rate)
    : sound_(std::move(sound)), track_(track), format_(playback_format(rate)) {}

void LiveSoundReader::seek(Duration time, const SharedIndex& /*index*/) {
  constexpr std::chrono::milliseconds margin(500);  // in which the decoder settles
  start_ = time;
  position_ = 0;
  blocks_.clear();
  decoder_ = std::make_unique<SoundDecoder>(format_, start_);
  next_packet_ = sound_->position_at(track_, time - margin);
}

std::int64_t LiveSoundReader::available(std::int64_t wanted, Duration overdue) {
  constexpr std::chrono::milliseconds longest_wait(10);
  while (decoded_end() <= position_) {
    std::optional<SourcePacket> packet = sound_->next(track_, next_packet_, longest_wait);
    if (!packet) {
      break;
    }
    decode(*packet);
  }
  const std::int64_t end = std::max(decoded_end(), to_ticks(overdue - start_, {1, format_.rate}));
  return std::clamp<std::int64_t>(end - position_, 0, wanted);
}

void LiveSoundReader::read(std::span<float> samples) {
  std::ranges::fill(samples, 0.0F);
  for (const SoundDecoder::Block& block : blocks_) {
    copy_overlap(block, position_, samples);
  }
  position_ += std::ssize(samples) / playback_channels;
  std::erase_if(blocks_,
                [this](const SoundDecoder::Block& block) { return block.end() <= position_; });
}

void LiveSoundReader::decode(SourcePacket& packet) {
  refusals_ += decoder_->send(packet) || has_decoded_ ? 0 : 1;
  while (std::optional<SoundDecoder::Block> block = decoder_->receive()) {
    blocks_.push_back(std::move(*block));
    has_decoded_ = true;
  }
  if (!has_decoded_ && refusals_ >= most_refusals) {
    throw Error("none of its {} can be decoded",
                avcodec_get_name(packet.stream().codecpar->codec_id));
  }
}

}  // namespace blitlens
