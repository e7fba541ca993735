#pragma once

#include <filesystem>
#include <optional>

#include "core/media/container.hpp"
#include "core/media/ffmpeg.hpp"
#include "core/media/frame_index.hpp"
#include "core/media/media_info.hpp"
#include "core/media/plain_frames.hpp"

namespace blitlens {

/// The packets of one video stream of a local file.
class Demuxer {
 public:
  /// Throws an Error that says what is wrong with the file.
  explicit Demuxer(const Input& input);

  AVFormatContext& container() const { return *container_; }
  AVStream& stream() const { return *stream_; }
  MediaInfo info() const;

  /// False for raw streams, whose timestamps FFmpeg invents, and differently after each seek.
  bool has_timestamps() const;

  const std::optional<PlainFrames>& plain_frames() const { return plain_; }
  /// Those of the plain frames, without reading any.
  std::vector<PacketMark> known_packets() const;

  /// Moves on to the next packet. Empty at the end, or where the file stops making sense.
  std::optional<PacketMark> next();
  AVPacket& packet() { return *packet_; }

  /// Arranges that `next` gives exactly this packet. If that fails, the position is unknown.
  bool seek(const PacketMark& mark);

 private:
  bool read_packet();
  bool read_up_to(const PacketMark& mark);

  Input input_;
  std::optional<PlainFrames> plain_;  // the container then only describes them
  ffmpeg::ContainerPtr container_;
  AVStream* stream_;
  ffmpeg::PacketPtr packet_;
  bool packet_is_unread_ = false;
  decltype(PacketMark::palette) palette_;
  std::int64_t next_ordinal_ = 0;
};

}  // namespace blitlens
