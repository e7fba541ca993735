#pragma once

#include <deque>
#include <optional>

#include "core/media/demux/timeline_map.hpp"

extern "C" {
#include <libswresample/swresample.h>
}

namespace blitlens {

/// Opens a decoder whose timestamps are in Duration's units. Null if that fails.
ffmpeg::CodecPtr open_track_decoder(const AVCodecParameters& coded);

struct SoundFormat {
  AVSampleFormat sample = AV_SAMPLE_FMT_NONE;
  int rate = 0;
  AVChannelLayout layout{};  ///< not a custom layout, which would own memory

  /// A frame of `count` silent samples. With a count of 0, it has no buffer yet.
  ffmpeg::FramePtr silence(int count) const;
};

/// Decodes one audio track into one format, for playback and export alike. The track's own codec,
/// rate and layout may change at any packet.
class SoundDecoder {
 public:
  /// Samples, and how many samples after the origin they begin. Blocks come in order and never
  /// overlap. The track has a gap wherever a block does not begin at the end of the previous one.
  struct Block {
    std::int64_t position = 0;
    ffmpeg::FramePtr frame;

    std::int64_t end() const { return position + frame->nb_samples; }
  };

  /// `origin` is the media time of position 0. Sound before it is dropped.
  SoundDecoder(const SoundFormat& format, Duration origin);

  /// Decodes the track's next packet, and overwrites its timestamps. Returns false if it is damaged
  /// or has no decoder. Throws if its samples cannot be converted.
  bool send(SourcePacket& source);
  /// Decodes what is left at the end of the track.
  void drain();
  /// The next block. Empty until more has been sent.
  std::optional<Block> receive();

 private:
  bool decode(const AVPacket* packet);
  void place(AVFrame& frame);
  ffmpeg::FramePtr resampled(AVFrame* frame);
  void append(ffmpeg::FramePtr frame, std::int64_t position);

  SoundFormat format_;
  Duration origin_;
  Owned<SwrContext, swr_free> resampler_;
  std::shared_ptr<Container> part_;
  const AVStream* stream_ = nullptr;  // the stream being decoded, which `part_` owns
  ffmpeg::CodecPtr decoder_;
  std::optional<Duration> shift_;  // the latest packet's
  bool is_near_origin_ = true;
  bool is_after_join_ = true;  // nothing has been decoded since a splice or a change of stream

  std::deque<Block> blocks_;
  std::optional<std::int64_t> end_;  // where the latest block ends
  std::int64_t next_due_ = 0;        // the position of a frame that has no timestamp
};

}  // namespace blitlens
