#pragma once

#include <deque>

#include "core/audio/live_sound.hpp"
#include "core/audio/track_reader.hpp"

namespace blitlens {

/// Reads an audio track of a live source, as far as its packets have arrived.
class LiveSoundReader final : public TrackReader {
 public:
  /// `track` is a TrackId::rank.
  LiveSoundReader(std::shared_ptr<const LiveSound> sound, int track, int rate);

  void seek(Duration time, const SharedIndex& index) override;
  /// Waits some milliseconds at most.
  std::int64_t available(std::int64_t wanted, Duration overdue) override;
  void read(std::span<float> samples) override;

 private:
  std::int64_t decoded_end() const { return blocks_.empty() ? 0 : blocks_.back().end(); }
  void decode(SourcePacket& packet);

  std::shared_ptr<const LiveSound> sound_;
  int track_;
  SoundFormat format_;
  LiveSound::Position next_packet_ = 0;
  std::unique_ptr<SoundDecoder> decoder_;
  Duration start_{};           // the time of the last seek
  std::int64_t position_ = 0;  // the samples read since then
  std::deque<SoundDecoder::Block> blocks_;
  bool has_decoded_ = false;
  int refusals_ = 0;
};

}  // namespace blitlens
