#pragma once

#include <filesystem>
#include <optional>

#include "core/media/demux/packet_reader.hpp"
#include "core/media/demux/plain_frames.hpp"
#include "core/media/syntax/stream_headers.hpp"

namespace blitlens {

/// A run of packets that one decoder can take: the video stream in one part of a file.
struct VideoTrack {
  std::shared_ptr<Container> part;
  AVStream* stream = nullptr;
  std::optional<Crop> crop;
  std::optional<Duration> end_of_edits;
};

/// The packets of one video stream of a local file.
class Demuxer {
 public:
  /// Throws an Error that says what is wrong with the file.
  explicit Demuxer(const Input& input);

  /// That of the latest packet, or before any that of the first.
  const std::shared_ptr<const VideoTrack>& track() const { return track_; }
  const AVCodecParameters& parameters() const { return *track_->stream->codecpar; }
  MediaInfo info() const;
  /// Nominal.
  Ratio frame_rate() const;
  /// When the last frame ends, if the header says so. For once all packets have been read. MP4
  /// stores their durations in decoding order, and Matroska often only the usual one.
  std::optional<Duration> end_time() const;

  const std::optional<PlainFrames>& plain_frames() const { return plain_; }

  /// Moves on to the next packet. Empty at the end, or where the file stops making sense. Throws if
  /// the file has changed.
  std::optional<PacketMark> next();
  AVPacket& packet() { return *packet_; }

  /// Arranges that `next` gives exactly this packet. If that fails, the position is unknown.
  bool seek(const PacketMark& mark);

  /// The ordinal of the first packet since the last seek that is spoilt, or follows a loss.
  std::optional<std::int64_t> damaged_packet() const { return damaged_packet_; }
  /// Whether reading has ended where the file shows that there should be more.
  bool ends_early() const { return ends_early_; }

 private:
  std::optional<PacketMark> next_plain_frame();
  void enter(const SourcePacket& packet);
  PacketMark mark_of(const SourcePacket& packet);
  void look_for_damage(const SourcePacket& packet);

  Input input_;
  std::optional<PlainFrames> plain_;  // the container then only describes them
  PacketReader reader_;
  std::shared_ptr<const VideoTrack> track_;
  ffmpeg::PacketPtr packet_;
  std::int64_t next_ordinal_ = 0;
  std::optional<PacketMark> sought_;  // until `next` has given it
  StreamHeaders::Shared headers_;
  std::shared_ptr<const PacketMark> latest_key_;
  std::vector<unsigned> tiff_tags_;  // the latest image's
  std::optional<Duration> shift_;    // the latest packet's

  std::int64_t latest_dts_ = AV_NOPTS_VALUE;
  std::optional<std::int64_t> suspect_packet_;
  std::optional<std::int64_t> damaged_packet_;
  bool ends_early_ = false;
};

}  // namespace blitlens
