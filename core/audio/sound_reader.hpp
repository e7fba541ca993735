#pragma once

#include <deque>
#include <functional>
#include <span>

#include "core/audio/track_reader.hpp"
#include "core/media/demux/packet_reader.hpp"

namespace blitlens {

/// Reads an audio track of a file. It throws an Error if the file has changed.
class SoundReader final : public TrackReader {
 public:
  /// `stream` is the index of one of `info.audio_streams`. `give_up` is polled between packets.
  /// After it has returned true, the samples are unspecified until the next seek.
  SoundReader(const MediaInfo& info, int stream, int rate, std::function<bool()> give_up);

  void seek(Duration time, const SharedIndex& index) override;
  void read(std::span<float> samples) override;

 private:
  Duration origin(const SharedIndex& index);
  void reopen();
  bool seek_packets(Duration time, Duration margin, const SharedIndex& index);
  bool decode_more(Duration until);
  bool read_ahead(Duration until);
  void enter(const std::shared_ptr<Container>& part);
  void take(SourcePacket packet);
  bool may_continue_track(const AVStream& stream) const;

  Input input_;
  SoundFormat format_;
  std::function<bool()> give_up_;
  AudioStreamInfo track_;
  std::ptrdiff_t rank_ = 0;         // among the audio streams that go with the video
  std::optional<Duration> origin_;  // the media time of the first frame

  std::unique_ptr<PacketReader> packets_;
  bool is_at_start_ = false;  // nothing has been read from `packets_`
  bool has_ended_ = false;
  std::shared_ptr<Container> part_;
  std::vector<AudioStreamInfo> listed_;  // the audio streams that `part_` had when it was entered
  int stream_ = -1;                      // the track's stream in `part_`
  std::optional<Duration> video_time_;   // the media time of the latest video packet
  std::deque<SourcePacket> waiting_;
  std::deque<SourcePacket> successors_;  // of a stream that may have replaced the track's

  std::unique_ptr<SoundDecoder> decoder_;
  Duration start_{};           // the media time of the last seek
  std::int64_t position_ = 0;  // the samples read since then
  std::optional<SoundDecoder::Block> block_;
  bool has_decoded_ = false;
  int refusals_ = 0;
};

}  // namespace blitlens
