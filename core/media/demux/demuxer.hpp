#pragma once

#include <filesystem>
#include <optional>

#include "core/media/demux/packet_reader.hpp"
#include "core/media/demux/plain_frames.hpp"
#include "core/media/demux/video_track.hpp"
#include "core/media/syntax/stream_headers.hpp"

namespace blitlens {

/// Reads the packets of one video stream of a file.
class Demuxer {
 public:
  /// Throws an Error that says what is wrong with the file.
  explicit Demuxer(const Input& input);

  /// The track of the latest packet. Before any is read, the track of the first.
  const std::shared_ptr<const VideoTrack>& track() const { return track_; }
  const AVCodecParameters& parameters() const { return *track_->stream->codecpar; }
  MediaInfo info() const;
  /// The nominal frame rate, or 25 if the file gives no plausible rate.
  Ratio frame_rate() const;
  /// The media time at which the last frame ends, if the header gives it. Call after all packets
  /// have been read. Their durations are no guide: MP4 stores them in decoding order, and Matroska
  /// often stores only a default.
  std::optional<Duration> end_time() const;

  const std::optional<PlainFrames>& plain_frames() const { return plain_; }

  /// Reads the next packet into `packet()`. Empty at the end, or where the rest of the file is
  /// unreadable. Throws if the file has changed. A StillFile's picture has a mark but no packet.
  std::optional<PacketMark> next();
  AVPacket& packet() { return *packet_; }

  /// Seeks so that `next` returns exactly this packet. After a failure, the position is unknown.
  bool seek(const PacketMark& mark);

  /// The ordinal of the first packet since the last seek that is corrupt, or follows lost data.
  std::optional<std::int64_t> damaged_packet() const { return damaged_packet_; }
  /// Whether reading has ended although the file's structure shows that more should follow.
  bool ends_early() const { return ends_early_; }

 private:
  std::optional<PacketMark> next_plain_frame(const PlainFrames& frames);
  std::string warning() const;
  void enter(const SourcePacket& packet);
  void look_for_damage(const SourcePacket& packet);

  Input input_;
  // If set, packets come from here, and the container only describes them.
  std::optional<PlainFrames> plain_;
  std::unique_ptr<PacketReader> reader_;  // null for StillFiles
  std::shared_ptr<const VideoTrack> track_;
  ffmpeg::PacketPtr packet_;
  std::int64_t next_ordinal_ = 0;
  std::optional<PacketMark> sought_;  // the target of the last seek, until `next` has returned it
  StreamHeaders::Shared headers_;
  std::shared_ptr<const PacketMark> latest_key_;
  std::optional<Duration> shift_;  // the latest packet's offset to media time

  std::int64_t latest_dts_ = AV_NOPTS_VALUE;
  std::optional<std::int64_t> suspect_packet_;
  std::optional<std::int64_t> damaged_packet_;
  bool ends_early_ = false;
};

}  // namespace blitlens
