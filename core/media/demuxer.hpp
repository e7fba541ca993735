#pragma once

#include <filesystem>
#include <optional>

#include "core/media/ffmpeg.hpp"
#include "core/media/frame_index.hpp"
#include "core/media/media_info.hpp"

namespace blitlens {

/// The packets of a local file's best video stream.
class Demuxer {
 public:
  /// Throws an Error that says what is wrong with the file.
  explicit Demuxer(const std::filesystem::path& path);

  AVFormatContext& container() const { return *container_; }
  AVStream& stream() const { return *stream_; }
  MediaInfo info() const;

  /// False for raw streams, whose timestamps FFmpeg invents, and differently after each seek.
  bool has_timestamps() const;

  /// Moves on to the next packet. Empty at the end, or where the file stops making sense.
  std::optional<PacketMark> next();
  AVPacket& packet() { return *packet_; }

  /// Arranges that `next` gives exactly this packet. If that fails, the position is unknown.
  bool seek(const PacketMark& mark);

 private:
  bool read_packet();
  bool read_up_to(const PacketMark& mark);

  std::filesystem::path path_;
  Owned<AVFormatContext, avformat_close_input> container_;
  AVStream* stream_ = nullptr;
  ffmpeg::PacketPtr packet_;
  bool packet_is_unread_ = false;
  std::int64_t next_ordinal_ = 0;
};

}  // namespace blitlens
