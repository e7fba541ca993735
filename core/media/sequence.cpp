#include "core/media/sequence.hpp"

#include <utility>

#include "core/base/error.hpp"
#include "core/media/tags.hpp"

namespace blitlens {

bool Decoded::is_key() const {
  const Coding coding = ffmpeg::coding_of(*frame, static_cast<AVPixelFormat>(frame->format));
  return packet.is_key && coding.is_key &&
         (coding.picture_type == 'I' || coding.picture_type == '?');
}

Sequence::Sequence(const Input& input, std::shared_ptr<const NvdecDevice> nvdec,
                   std::shared_ptr<FramePool> pool, int frames_held)
    : demuxer_(input),
      decoder_(demuxer_.stream(), std::move(nvdec), std::move(pool), frames_held),
      clock_(demuxer_) {}

std::optional<Decoded> Sequence::next() {
  if (waiting_) {
    return std::exchange(waiting_, std::nullopt);
  }
  std::optional<Decoded> decoded = decode();
  require_every_image(decoded);
  look_for_damage(decoded);
  return decoded ? std::optional(count(std::move(*decoded))) : std::nullopt;
}

bool Sequence::jump(const SeekPoint& point, Duration time) {
  waiting_.reset();
  has_jumped_ = has_had_a_keyframe_ = true;
  if (!demuxer_.seek(point.packet)) {
    return false;
  }
  decoder_.restart_at(demuxer_.packet());
  sent_before_jump_ = sent_;
  // In an open GOP some frames follow the keyframe in the file but precede it on screen. They lack
  // their references now, and are passed over.
  constexpr int most_leading_frames = 64;
  for (int leading = 0; leading <= most_leading_frames; ++leading) {
    std::optional<Decoded> decoded = decode();
    if (!decoded) {
      break;
    }
    if (decoded->packet.ordinal == point.packet.ordinal) {
      if (!decoded->is_key()) {
        break;
      }
      next_number_ = point.number;
      clock_.restart(time);
      waiting_ = count(std::move(*decoded));
      return true;
    }
  }
  return false;
}

std::optional<Decoded> Sequence::decode() {
  Decoded decoded{ffmpeg::FramePtr(ffmpeg::allocated(av_frame_alloc()))};
  while (true) {
    switch (decoder_.receive(*decoded.frame)) {
      case Decoder::Result::needs_packet:
        send_packet();
        break;
      case Decoder::Result::ended:
        return std::nullopt;
      case Decoder::Result::frame: {
        const std::int64_t serial = decoded.frame->pts;
        const bool is_known =
            serial >= 0 && serial < sent_ && sent_ - serial <= std::ssize(in_decoder_);
        if (is_known && serial < sent_before_jump_) {
          break;
        }
        decoded.packet = is_known ? in_decoder_.at(serial % in_decoder_.size())
                                  : PacketMark{.pts = AV_NOPTS_VALUE};
        return decoded;
      }
    }
  }
}

void Sequence::send_packet() {
  const std::optional<PacketMark> mark = demuxer_.next();
  if (!mark) {
    decoder_.send(nullptr);
    return;
  }
  // A decoder carries pts from packet to frame without reading it. With a serial number in its
  // place, each frame names its packet, even in streams whose timestamps are missing or repeat.
  in_decoder_.at(sent_ % in_decoder_.size()) = *mark;
  has_had_a_keyframe_ = has_had_a_keyframe_ || (sent_ == 0 && mark->is_key);
  demuxer_.packet().pts = sent_++;
  decoder_.send(&demuxer_.packet());
}

/// Frame N of a sequence is its Nth file, so one that does not decode cannot be passed over.
void Sequence::require_every_image(const std::optional<Decoded>& decoded) const {
  const std::optional<PlainFrames>& plain = demuxer_.plain_frames();
  if (plain && next_number_ < plain->count() &&
      (!decoded || decoded->packet.ordinal != next_number_)) {
    throw Error("frame {} ({}) cannot be decoded as {}", next_number_,
                plain->file_of(next_number_).filename().string(), demuxer_.info().codec);
  }
}

/// Decoders also complain where they merely lack what went before: of a recording until its first
/// keyframe, of the frames that lead an open GOP, and for a while after a jump.
void Sequence::look_for_damage(const std::optional<Decoded>& decoded) {
  const bool has_lost_the_first = decoded && decoded->packet.ordinal > 0;
  const bool is_lost =
      decoder_.take_error() && !has_jumped_ && (next_number_ > 0 || has_lost_the_first);
  const bool is_spoilt = decoded && decoded->frame->decode_error_flags != 0;
  const std::optional<std::int64_t> packet = demuxer_.damaged_packet();
  const bool is_at_damage = packet && (!decoded || decoded->packet.ordinal >= *packet);
  if (has_had_a_keyframe_ && !damage_.near && (is_lost || is_spoilt || is_at_damage)) {
    damage_.near = decoded ? next_number_ : next_number_ - 1;
  }
  if (decoded) {
    has_had_a_keyframe_ = has_had_a_keyframe_ || decoded->packet.is_key;
  } else {
    damage_.ends_early = demuxer_.ends_early();
    damage_.last_frame = next_number_ - 1;
  }
}

Decoded Sequence::count(Decoded decoded) {
  const std::int64_t timestamp =
      decoded.packet.pts != AV_NOPTS_VALUE ? decoded.packet.pts : decoded.frame->pkt_dts;
  decoded.number = next_number_++;
  decoded.time = clock_.advance(timestamp, decoded.packet.duration);
  decoded.duration = clock_.end() - decoded.time;
  return decoded;
}

}  // namespace blitlens
