#pragma once

#include <filesystem>
#include <optional>

#include "core/media/container.hpp"
#include "core/media/ffmpeg.hpp"
#include "core/media/frame_index.hpp"
#include "core/media/media_info.hpp"
#include "core/media/plain_frames.hpp"
#include "core/media/witness.hpp"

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
  const std::filesystem::path& first_file() const;
  bool read_packet();
  void look_for_damage();
  bool is_cut_off() const;
  bool has_given_up(int status) const;
  bool read_up_to(const PacketMark& mark);

  Input input_;
  std::optional<PlainFrames> plain_;  // the container then only describes them
  WitnessedFile file_;
  ffmpeg::ContainerPtr container_;
  AVStream* stream_;
  ffmpeg::PacketPtr packet_;
  bool packet_is_unread_ = false;
  decltype(PacketMark::palette) palette_;
  std::int64_t next_ordinal_ = 0;

  std::int64_t latest_position_ = 0;  // of the latest packet that had one
  int latest_bytes_ = 0;
  std::int64_t latest_dts_ = AV_NOPTS_VALUE;
  bool has_lost_track_ = false;  // since the packet before
  std::optional<std::int64_t> suspect_packet_;
  std::optional<std::int64_t> damaged_packet_;
  bool ends_early_ = false;
};

}  // namespace blitlens
