#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>

#include "core/image/wide_integers.hpp"
#include "core/media/decode/decoder.hpp"
#include "core/media/decode/display_times.hpp"
#include "core/media/decode/frame_clock.hpp"
#include "core/media/decode/still_decoder.hpp"
#include "core/media/demux/demuxer.hpp"
#include "core/media/io/damage.hpp"

namespace blitlens {

struct Decoded {
  ffmpeg::FramePtr frame;
  AVPixelFormat coded_format = AV_PIX_FMT_NONE;  ///< the software format, even for an NVDEC surface
  std::shared_ptr<const VideoTrack> track;
  PacketMark packet;  ///< the packet that held this frame
  /// The packet's bytes, kept if the container marks it as a keyframe but the codec's keyframes are
  /// unreliable (see `has_clean_keyframes`). Otherwise null.
  std::shared_ptr<const AVPacket> key_bytes;
  std::optional<WideIntegers> integers;

  std::optional<Duration> media_time;
  Duration time{};  ///< since the first frame
  Duration duration{};

  /// Set if damage may have reached this picture. The pixels then depend on the decoder's history
  /// and thread timing, unless a RepeatableDecoder decodes them again from this keyframe.
  std::shared_ptr<const PacketMark> repeat_from;

  /// Whether the container and the decoder both mark the frame as a keyframe.
  bool is_key() const;
  /// Whether decoding can start at this frame. In doubtful cases the packet is tried on a new
  /// decoder, because a file with no index marks every packet as a keyframe.
  bool decodes_on_its_own() const;
};

/// Gives the frame the colour tags that its bitstream lacks: the container's, or else those that
/// its format defines.
void complete_colour_tags(Decoded& decoded);

/// Decodes a file's frames in display order, and pairs each with the packet that it came from.
class LinearDecoder : Immovable {
 public:
  /// Throws the errors of Demuxer's and Decoder's constructors.
  LinearDecoder(const Input& input, DecoderSetup setup);

  const Demuxer& demuxer() const { return demuxer_; }

  /// The ordinals of packets.
  using Packets = std::set<std::int64_t>;
  /// Decodes the next frame. Empty at the end of the file. Packets in `unwanted` are skipped if no
  /// other picture can refer to them.
  std::optional<Decoded> next(const Packets& unwanted = {});
  /// Whether this packet has been skipped since the last seek. True only once for each packet.
  bool take_skipped(std::int64_t packet) { return skipped_.erase(packet) > 0; }

  /// The damage found so far.
  const Damage& damage() const { return damage_; }
  /// Whether any frame so far was missing or out of order, judged by the packets and their
  /// timestamps.
  bool has_missed_a_frame() const { return times_.has_missed_a_frame(); }

  /// Seeks so that `next` returns the seek point's frame, with this time. After a failure, the only
  /// valid call is another jump.
  bool jump(const SeekPoint& point, Duration time);
  /// Restarts at this packet with a new decoder, whatever frames result. False if the seek fails.
  bool restart_at(const PacketMark& packet);

 private:
  /// A packet that has gone into the decoder.
  struct Sent {
    PacketMark mark;
    std::shared_ptr<const AVPacket> key_bytes;
  };

  bool seek(const PacketMark& packet, bool needs_new_decoder);
  void open_decoder();
  std::optional<Decoded> next_still();
  std::optional<Decoded> decode(const Packets& unwanted = {});
  void send_packet(const Packets& unwanted);
  bool is_disposable(const PacketMark& mark);
  const Sent* sent_with(std::int64_t serial) const;
  void require_every_image(const std::optional<Decoded>& decoded) const;
  void look_for_damage(const std::optional<Decoded>& decoded, bool has_error);
  void follow_damage(Decoded& decoded, bool has_error);
  Decoded timed(Decoded decoded);

  Demuxer demuxer_;
  DecoderSetup setup_;
  std::unique_ptr<StillDecoder> stills_;  // for StillFiles, which need none of the rest
  std::unique_ptr<Decoder> decoder_;
  std::shared_ptr<const VideoTrack> track_;  // the track that the decoder was opened for
  // The headers that the decoder has seen; null before its first packet.
  StreamHeaders::Shared headers_;
  std::optional<PacketMark> unsent_;  // set while the demuxer holds a packet that has not been sent
  bool has_read_all_ = false;
  Packets skipped_;

  std::array<Sent, 256> in_decoder_;  // a ring buffer, indexed by serial number
  std::int64_t sent_ = 0;
  std::int64_t sent_before_jump_ = 0;
  // The time of the packet at which decoding started, and the serial number of its open GOP's last
  // leading packet. Errors up to there come from missing references, not from damage.
  std::optional<Duration> first_time_;
  std::int64_t last_leading_ = 0;
  DisplayTimes times_;
  FrameClock clock_;
  FrameNumber next_number_ = 0;
  std::optional<Decoded> waiting_;

  Damage damage_;
  bool has_jumped_ = false;
  bool has_had_a_keyframe_ = false;
  std::shared_ptr<const PacketMark> gop_start_;  // the keyframe to use for `repeat_from`
  std::optional<std::int64_t> latest_damage_;    // the serial number at the latest sign of damage
  int keyframes_until_clean_ = 0;
};

}  // namespace blitlens
