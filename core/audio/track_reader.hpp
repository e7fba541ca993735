#pragma once

#include <span>

#include "core/media/decode/sound_decoder.hpp"
#include "core/media/index/frame_index.hpp"

namespace blitlens {

/// The format of AudioDevice's samples.
SoundFormat playback_format(int rate);

/// Copies the part of `block` that overlaps `samples`, which begin at position `first`.
void copy_overlap(const SoundDecoder::Block& block, std::int64_t first, std::span<float> samples);

/// Reads one audio track as an endless run of samples, with silence wherever the track has none.
/// Its times are on the scale of Presentation::time. All calls may block, and throw an Error if the
/// track cannot be read or decoded.
class TrackReader : Immovable {
 public:
  virtual ~TrackReader() = default;

  /// Call before the first read. The index may be incomplete or null, which only makes seeking
  /// slower.
  virtual void seek(Duration time, const SharedIndex& index) = 0;
  /// How many of the next `wanted` samples of each channel can be read now. Sound that has not
  /// arrived is waited for, unless it belongs before the time `overdue`.
  virtual std::int64_t available(std::int64_t wanted, Duration /*overdue*/) { return wanted; }
  virtual void read(std::span<float> samples) = 0;

 protected:
  /// A track is given up if this many packets are refused before any has been decoded.
  static constexpr int most_refusals = 50;
};

}  // namespace blitlens
