#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/media/decode/decoder.hpp"
#include "core/media/decode/display_times.hpp"
#include "core/media/decode/frame_clock.hpp"
#include "core/media/demux/demuxer.hpp"
#include "core/media/io/damage.hpp"

namespace blitlens {

struct Decoded {
  ffmpeg::FramePtr frame;
  AVPixelFormat coded_format = AV_PIX_FMT_NONE;  ///< what an NVDEC surface stands for
  std::shared_ptr<const VideoTrack> track;
  PacketMark packet;  ///< the one that held this frame
  /// That packet's bytes, if the container calls it a keyframe and the codec's word is not enough.
  std::shared_ptr<const AVPacket> key_bytes;

  std::optional<Duration> media_time;
  Duration time{};  ///< since the first frame
  Duration duration{};

  /// Set where damage may have reached this picture. It then depends on what the decoder has met
  /// before and on how its threads ran, unless a repeatable decoder starts at this keyframe.
  std::shared_ptr<const PacketMark> repeat_from;

  /// Whether the container and the decoder both call it a keyframe.
  bool is_key() const;
  /// Whether decoding can start here. Where that is in doubt, it is tried on a new decoder: a file
  /// with no index calls every packet a keyframe.
  bool decodes_on_its_own() const;
};

/// A file's frames as they come out of the decoder, each with the packet that it came from.
class LinearDecoder {
 public:
  /// Throws as Demuxer and Decoder do.
  LinearDecoder(const Input& input, DecoderSetup setup);

  const Demuxer& demuxer() const { return demuxer_; }

  /// Empty at the end.
  std::optional<Decoded> next();

  /// What it has met on its way.
  const Damage& damage() const { return damage_; }
  /// Whether the frames so far differ from what the packets and their timestamps had promised.
  bool has_missed_a_frame() const { return times_.has_missed_a_frame(); }

  /// Makes the seek point's frame the next. If that fails, only another jump can follow.
  bool jump(const SeekPoint& point, Duration time);
  /// Goes on with whatever a new decoder makes of the packets from this one on.
  bool restart_at(const PacketMark& packet);

 private:
  /// A packet that has gone into the decoder.
  struct Sent {
    PacketMark mark;
    std::shared_ptr<const AVPacket> key_bytes;
  };

  bool seek(const PacketMark& packet, bool needs_new_decoder);
  void open_decoder();
  std::optional<Decoded> decode();
  void send_packet();
  const Sent* sent_with(std::int64_t serial) const;
  void require_every_image(const std::optional<Decoded>& decoded) const;
  void look_for_damage(const std::optional<Decoded>& decoded, bool has_error);
  void follow_damage(Decoded& decoded, bool has_error);
  Decoded timed(Decoded decoded);

  Demuxer demuxer_;
  DecoderSetup setup_;
  std::optional<Decoder> decoder_;
  std::shared_ptr<const VideoTrack> track_;  // the decoder's
  StreamHeaders::Shared headers_;            // the decoder's; null before its first packet
  std::optional<PacketMark> unsent_;         // that of the demuxer's packet
  bool has_read_all_ = false;

  std::array<Sent, 256> in_decoder_;  // by serial number, as a ring
  std::int64_t sent_ = 0;
  std::int64_t sent_before_jump_ = 0;
  // The packet that decoding started at, and those that lead its open GOP, lack their references.
  std::optional<Duration> first_time_;
  std::int64_t last_leading_ = 0;
  DisplayTimes times_;
  FrameClock clock_;
  FrameNumber next_number_ = 0;
  std::optional<Decoded> waiting_;

  Damage damage_;
  bool has_jumped_ = false;
  bool has_had_a_keyframe_ = false;
  std::shared_ptr<const PacketMark> gop_start_;  // where the latest frame's GOP is repeated from
  std::optional<std::int64_t> latest_damage_;    // a serial number, until a keyframe has ended it
  int keyframes_to_doubt_ = 0;
};

}  // namespace blitlens
