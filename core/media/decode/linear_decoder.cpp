#include "core/media/decode/linear_decoder.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/media/decode/tags.hpp"
#include "core/media/syntax/codec_traits.hpp"
#include "core/media/syntax/nal_units.hpp"
#include "core/media/syntax/vpx.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace blitlens {
namespace {

std::vector<std::uint8_t> packed_samples(const AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const int bytes = av_image_get_buffer_size(format, frame.width, frame.height, 1);
  std::vector<std::uint8_t> samples(std::max(bytes, 0));
  av_image_copy_to_buffer(samples.data(), bytes, std::data(frame.data), std::data(frame.linesize),
                          format, frame.width, frame.height, 1);
  return samples;
}

}  // namespace

void complete_colour_tags(Decoded& decoded) {
  AVFrame& frame = *decoded.frame;
  const AVCodecParameters& stream = *decoded.track->stream->codecpar;
  const std::uint64_t flags = av_pix_fmt_desc_get(decoded.coded_format)->flags;
  const bool is_rgb = (flags & AV_PIX_FMT_FLAG_RGB) != 0;
  if (const std::optional<ColourCodes>& own = decoded.packet.image.codes) {
    frame.color_primaries = AVCOL_PRI_UNSPECIFIED;
    frame.color_trc = AVCOL_TRC_UNSPECIFIED;
    ffmpeg::fill_missing_codes(frame, *own, is_rgb);
    av_frame_remove_side_data(&frame, AV_FRAME_DATA_ICC_PROFILE);  // PNG ranks cICP above it
  } else if (frame.color_trc == AVCOL_TRC_LINEAR && (flags & AV_PIX_FMT_FLAG_FLOAT) == 0 &&
             (stream.codec_id == AV_CODEC_ID_PNG || stream.codec_id == AV_CODEC_ID_DPX)) {
    // Writers put this on samples that are not linear light: libpng as a gAMA chunk on any 16-bit
    // data, and FFmpeg on every DPX image.
    frame.color_trc = AVCOL_TRC_UNSPECIFIED;
  }
  // Decoders report limited range for a bitstream that says nothing of its colours.
  const ContainerColour& container = decoded.track->colour;
  if (container.is_full_range && frame.colorspace == AVCOL_SPC_UNSPECIFIED) {
    frame.color_range = AVCOL_RANGE_JPEG;
  }
  ffmpeg::fill_missing_codes(frame, container.codes, is_rgb);
  ffmpeg::fill_missing_codes(frame, codes_defined_by(stream), is_rgb);
}

bool Decoded::is_key() const {
  const Coding coding = ffmpeg::coding_of(*frame, coded_format);
  return packet.is_key && coding.is_key &&
         (coding.picture_type == 'I' || coding.picture_type == '?');
}

bool Decoded::decodes_on_its_own() const {
  if (!is_key() || !key_bytes) {
    return is_key();
  }
  const AVCodecParameters& stream = *track->stream->codecpar;
  const ffmpeg::PacketPtr alone(ffmpeg::allocated(av_packet_clone(key_bytes.get())));
  packet.headers->restore_in(*alone, stream);
  Decoder decoder(stream, {.is_repeatable = true});
  decoder.send(alone.get());
  const ffmpeg::FramePtr again(ffmpeg::allocated(av_frame_alloc()));
  Decoder::Result result = decoder.receive(*again);
  if (result == Decoder::Result::needs_packet) {
    decoder.send(nullptr);
    result = decoder.receive(*again);
  }
  return result == Decoder::Result::frame && packed_samples(*again) == packed_samples(*frame);
}

LinearDecoder::LinearDecoder(const Input& input, DecoderSetup setup)
    : demuxer_(input), setup_(std::move(setup)), clock_(demuxer_.frame_rate()) {
  const std::optional<PlainFrames>& plain = demuxer_.plain_frames();
  if (!plain || plain->stills() == nullptr) {
    open_decoder();
  } else if (setup_.nvdec) {
    throw Unavailable({"NVDEC is not used for still images", use_software_decoding});
  } else {
    stills_ = std::make_unique<StillDecoder>(*plain, *input.fingerprints, setup_.pool);
  }
}

std::optional<Decoded> LinearDecoder::next_still() {
  const std::optional<PacketMark> mark = demuxer_.next();
  if (!mark) {
    return std::nullopt;
  }
  auto [frame, orientation, integers] = stills_->decode(mark->ordinal);
  const auto format = static_cast<AVPixelFormat>(frame->format);
  Decoded decoded{.frame = std::move(frame),
                  .coded_format = format,
                  .track = demuxer_.track(),
                  .packet = *mark,
                  .media_time = mark->time,
                  .time = mark->time.value_or(Duration{}),
                  .duration = mark->duration};
  decoded.packet.image.orientation = orientation;
  decoded.integers = std::move(integers);
  return decoded;
}

std::optional<Decoded> LinearDecoder::next(const Packets& unwanted) {
  if (stills_) {
    return next_still();
  }
  if (waiting_) {
    return std::exchange(waiting_, std::nullopt);
  }
  std::optional<Decoded> decoded = decode(unwanted);
  const bool has_error = decoder_->take_error();
  require_every_image(decoded);
  look_for_damage(decoded, has_error);
  if (!decoded) {
    return std::nullopt;
  }
  follow_damage(*decoded, has_error);
  return timed(std::move(*decoded));
}

bool LinearDecoder::jump(const SeekPoint& point, Duration time) {
  if (stills_) {
    return demuxer_.seek(point.packet);
  }
  if (!seek(point.packet, false)) {
    return false;
  }
  // In an open GOP some frames follow the keyframe in the file but precede it on screen. After a
  // jump they lack their references, and are skipped.
  constexpr int most_leading_frames = 64;
  for (int leading = 0; leading <= most_leading_frames; ++leading) {
    std::optional<Decoded> decoded = decode();
    if (!decoded) {
      break;
    }
    const bool is_sought = decoded->packet.ordinal == point.packet.ordinal;
    if (is_sought && decoded->is_key()) {
      next_number_ = point.number;
      clock_.restart(time);
      follow_damage(*decoded, decoder_->take_error() && last_leading_ == sent_before_jump_);
      waiting_ = timed(std::move(*decoded));
      return true;
    }
    if (is_sought || decoded->is_key()) {
      break;
    }
  }
  return false;
}

bool LinearDecoder::restart_at(const PacketMark& packet) {
  // Ordinal and frame number are equal only for images and raw frames, but only there does it
  // matter.
  next_number_ = packet.ordinal;
  return seek(packet, true);
}

bool LinearDecoder::seek(const PacketMark& packet, bool needs_new_decoder) {
  waiting_.reset();
  skipped_.clear();
  has_jumped_ = has_had_a_keyframe_ = true;
  has_read_all_ = false;
  unsent_ = demuxer_.seek(packet) ? demuxer_.next() : std::nullopt;
  if (!unsent_) {
    return false;
  }
  if (needs_new_decoder || demuxer_.track() != track_ ||
      !has_clean_keyframes(demuxer_.parameters())) {
    open_decoder();
  }
  if (packet.headers && *packet.headers != (headers_ ? *headers_ : StreamHeaders())) {
    packet.headers->restore_in(demuxer_.packet(), demuxer_.parameters());
  }
  decoder_->restart_at(demuxer_.packet());
  decoder_->take_error();
  sent_before_jump_ = sent_;
  times_ = {};
  latest_damage_.reset();
  keyframes_until_clean_ = 0;
  return true;
}

void LinearDecoder::open_decoder() {
  decoder_.reset();  // first, so that two decoders never hold GPU memory at once
  track_ = demuxer_.track();
  setup_.needs_libvpx = vpx::has_alpha(*track_->stream);
  if (setup_.nvdec && (setup_.needs_libvpx || track_->alpha_stream)) {
    throw Unavailable({"NVDEC does not decode alpha", use_software_decoding});
  }
  decoder_ = std::make_unique<Decoder>(demuxer_.parameters(), setup_);
  headers_.reset();
  gop_start_.reset();
}

std::optional<Decoded> LinearDecoder::decode(const Packets& unwanted) {
  Decoded decoded{ffmpeg::FramePtr(ffmpeg::allocated(av_frame_alloc()))};
  while (true) {
    const Decoder::Result result = decoder_->receive(*decoded.frame);
    if (result == Decoder::Result::needs_packet) {
      send_packet(unwanted);
    } else if (result == Decoder::Result::ended) {
      times_.finish();
      if (!unsent_) {
        return std::nullopt;
      }
      open_decoder();  // for the file's next part
    } else if (const Sent* sent = sent_with(decoded.frame->pts);
               sent == nullptr || decoded.frame->pts >= sent_before_jump_) {
      decoded.coded_format = setup_.nvdec ? decoder_->context().sw_pix_fmt
                                          : static_cast<AVPixelFormat>(decoded.frame->format);
      decoded.track = track_;
      if (sent != nullptr) {
        decoded.packet = sent->mark;
        decoded.key_bytes = sent->key_bytes;
      }
      complete_colour_tags(decoded);
      return decoded;
    }
  }
}

/// Whether the demuxer's current packet can be left out without any effect on other frames.
bool LinearDecoder::is_disposable(const PacketMark& mark) {
  const AVCodecParameters& stream = demuxer_.parameters();
  return !mark.is_key && headers_ && mark.headers == headers_ &&
         ffmpeg::is_disposable(demuxer_.packet(), stream, headers_->top_temporal_layer(stream));
}

void LinearDecoder::send_packet(const Packets& unwanted) {
  if (!unsent_) {
    unsent_ = demuxer_.next();
    has_read_all_ = !unsent_;
  }
  if (!unsent_ || demuxer_.track() != track_) {
    decoder_->send(nullptr);
    return;
  }
  PacketMark unsent = std::exchange(unsent_, std::nullopt).value_or(PacketMark{});
  if (unwanted.contains(unsent.ordinal) && is_disposable(unsent)) {
    skipped_.insert(unsent.ordinal);
    ++next_number_;
    return;
  }
  Sent& sent = in_decoder_.at(sent_ % in_decoder_.size());
  sent = {std::move(unsent)};
  const PacketMark& mark = sent.mark;
  has_had_a_keyframe_ = has_had_a_keyframe_ || (sent_ == 0 && mark.is_key);
  headers_ = mark.headers;
  if (sent_ == sent_before_jump_) {
    first_time_ = mark.time;
  }
  if (sent_ == sent_before_jump_ || (mark.time && mark.time < first_time_)) {
    last_leading_ = sent_;
  }
  times_.add(mark);
  if (!gop_start_) {
    gop_start_ = std::make_shared<PacketMark>(mark);
  }

  // A decoder copies pts from packet to frame without interpreting it. Putting a serial number
  // there lets each frame identify its packet, even if the stream's timestamps are missing or
  // repeat. The decoder also gives each frame the dts of the packet that caused its output.
  AVPacket& packet = demuxer_.packet();
  packet.pts = sent_++;
  packet.dts = mark.decoding_time ? mark.decoding_time->count() : AV_NOPTS_VALUE;
  if (mark.is_key && mark.headers && !has_clean_keyframes(demuxer_.parameters())) {
    sent.key_bytes = ffmpeg::PacketPtr(ffmpeg::allocated(av_packet_clone(&packet)));
  }
  decoder_->send(&packet);
}

/// The packet that was sent with this serial number. Null if the number is invalid or too old.
const LinearDecoder::Sent* LinearDecoder::sent_with(std::int64_t serial) const {
  const bool is_known = serial >= 0 && serial < sent_ && sent_ - serial <= std::ssize(in_decoder_);
  return is_known ? &in_decoder_.at(serial % in_decoder_.size()) : nullptr;
}

/// Throws if an image or raw frame was skipped. Frame N of a sequence has to be its Nth file.
void LinearDecoder::require_every_image(const std::optional<Decoded>& decoded) const {
  const std::optional<PlainFrames>& plain = demuxer_.plain_frames();
  if (plain && next_number_ < plain->count() &&
      (!decoded || decoded->packet.ordinal != next_number_)) {
    throw Error("frame {} ({}) cannot be decoded as {}", next_number_,
                plain->file_of(next_number_).filename().string(), demuxer_.info().codec);
  }
}

/// Updates `damage_`. Ignores the errors that decoders report merely because earlier data is
/// missing: before a recording's first keyframe, for an open GOP's leading frames, and after a
/// jump.
void LinearDecoder::look_for_damage(const std::optional<Decoded>& decoded, bool has_error) {
  const bool has_lost_the_first = decoded && decoded->packet.ordinal > 0;
  const bool is_lost = has_error && !has_jumped_ && (next_number_ > 0 || has_lost_the_first);
  const bool is_corrupt = decoded && decoded->frame->decode_error_flags != 0;
  const std::optional<std::int64_t> packet = demuxer_.damaged_packet();
  const bool is_at_damage = packet && (!decoded || decoded->packet.ordinal >= *packet);
  if (has_had_a_keyframe_ && !damage_.near && (is_lost || is_corrupt || is_at_damage)) {
    damage_.near = decoded ? next_number_ : next_number_ - 1;
  }
  if (decoded) {
    has_had_a_keyframe_ = has_had_a_keyframe_ || decoded->packet.is_key;
  } else {
    damage_.ends_early = demuxer_.ends_early();
    damage_.last_frame = next_number_ - 1;
  }
}

/// Sets `repeat_from` from the first sign of damage until well after it. Setting it for an
/// undamaged frame costs only time, because such a frame decodes the same again.
void LinearDecoder::follow_damage(Decoded& decoded, bool has_error) {
  const std::int64_t serial = decoded.frame->pts;
  const bool is_corrupt = decoded.frame->decode_error_flags != 0;
  const bool stands_alone = is_intra_only(*track_->stream->codecpar);
  if (decoded.is_key()) {
    // A corrupt keyframe is concealed with the picture before it, so start a GOP earlier.
    gop_start_ = is_corrupt && decoded.packet.previous_key
                     ? decoded.packet.previous_key
                     : std::make_shared<PacketMark>(decoded.packet);
    if (latest_damage_ < serial && keyframes_until_clean_ > 0) {
      --keyframes_until_clean_;
    }
  }
  const std::optional<std::int64_t> corrupt_packet = decoder_->take_corrupt_packet(serial);
  if (is_corrupt || corrupt_packet > last_leading_ || has_error) {
    latest_damage_ = has_error ? sent_ : std::max(latest_damage_.value_or(0), serial);
    // Two, because the keyframe of an open GOP does not clear the decoder's references.
    keyframes_until_clean_ = 2;
  }
  if (!setup_.nvdec && (stands_alone ? is_corrupt : keyframes_until_clean_ > 0)) {
    decoded.repeat_from = gop_start_;
  }
}

Decoded LinearDecoder::timed(Decoded decoded) {
  const AVFrame& frame = *decoded.frame;
  const PacketMark& packet = decoded.packet;
  const std::optional<Duration> own = times_.take(
      packet, frame.pict_type == AV_PICTURE_TYPE_B && decoder_->context().has_b_frames > 0);
  decoded.media_time = own ? own : packet.decoding_time;
  decoded.time = clock_.advance(own ? own : time_of(frame.pkt_dts, duration_tick), packet.duration);
  if (const auto end = has_read_all_ && times_.is_empty() ? demuxer_.end_time() : std::nullopt) {
    clock_.end_at(*end);
  }
  decoded.duration = clock_.end() - decoded.time;
  ++next_number_;
  return decoded;
}

}  // namespace blitlens
