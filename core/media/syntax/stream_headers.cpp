#include "core/media/syntax/stream_headers.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/media/syntax/bit_reader.hpp"
#include "core/media/syntax/nal_units.hpp"

namespace blitlens {
namespace {

using ffmpeg::Bytes;

Bytes side_data_of(const AVPacket& packet, AVPacketSideDataType type) {
  std::size_t count = 0;
  const std::uint8_t* bytes = av_packet_get_side_data(&packet, type, &count);
  return {bytes, count};
}

void attach(AVPacket& packet, AVPacketSideDataType type, Bytes bytes) {
  if (!bytes.empty()) {
    std::ranges::copy(bytes,
                      ffmpeg::allocated(av_packet_new_side_data(&packet, type, bytes.size())));
  }
}

void prepend(AVPacket& packet, Bytes bytes) {
  const int own = packet.size;
  ffmpeg::check(av_packet_make_writable(&packet), "cannot copy a packet");
  ffmpeg::check(av_grow_packet(&packet, static_cast<int>(bytes.size())), "cannot copy a packet");
  const std::span all(packet.data, packet.size);
  std::ranges::copy_backward(all.first(own), all.end());
  std::ranges::copy(bytes, all.begin());
}

bool is_mpeg_1_2_or_4(const AVCodecParameters& stream) {
  return stream.codec_id == AV_CODEC_ID_MPEG1VIDEO || stream.codec_id == AV_CODEC_ID_MPEG2VIDEO ||
         stream.codec_id == AV_CODEC_ID_MPEG4;
}

/// The packet's bytes before its first GOP or picture, if they contain a sequence header or an
/// MPEG-4 VOL. Otherwise empty.
Bytes mpeg_sequence_header(const AVPacket& packet, const AVCodecParameters& stream) {
  const bool is_mpeg4 = stream.codec_id == AV_CODEC_ID_MPEG4;
  const Bytes bytes(packet.data, packet.size);
  bool has_header = false;
  for (std::size_t at = 0; at + 3 < bytes.size(); ++at) {
    if (bytes[at] != 0 || bytes[at + 1] != 0 || bytes[at + 2] != 1) {
      continue;
    }
    const unsigned code = bytes[at + 3];
    if (is_mpeg4 ? code == 0xB3 || code == 0xB6 : code == 0xB8 || code == 0) {
      return bytes.first(has_header ? at : 0);
    }
    has_header = has_header || (is_mpeg4 ? code >= 0x20 && code <= 0x2F : code == 0xB3);
  }
  return {};
}

unsigned hevc_sequence_set_id(BitReader fields) {
  constexpr std::size_t profile_bits = 88;
  constexpr std::size_t level_bits = 8;
  fields.skip(4);
  const unsigned sub_layers = fields.read(3);
  fields.skip(1 + profile_bits + level_bits);
  std::size_t sub_layer_bits = 0;
  // There are always 8 pairs of flags; the unused ones are padding.
  for (unsigned layer = 0; sub_layers > 0 && layer < 8; ++layer) {
    sub_layer_bits += fields.read_flag() && layer < sub_layers ? profile_bits : 0;
    sub_layer_bits += fields.read_flag() && layer < sub_layers ? level_bits : 0;
  }
  fields.skip(sub_layer_bits);
  return fields.read_golomb();
}

/// Parses a display orientation SEI message, which mirrors first and then rotates anticlockwise.
/// Empty if the message cancels the orientation.
std::optional<Orientation> orientation_in(BitReader message) {
  if (message.read_flag()) {
    return std::nullopt;
  }
  Orientation orientation{.flip_x = message.read_flag(), .flip_y = message.read_flag()};
  for (unsigned quarters = (message.read(16) + 0x2000) >> 14U; quarters > 0; --quarters) {
    orientation = {!orientation.transpose, orientation.flip_y, !orientation.flip_x};
  }
  return orientation;
}

/// An SEI message's type and size are sums of bytes, of which all but the last are 255.
std::size_t take_sei_number(Bytes& rest) {
  std::size_t sum = 0;
  for (unsigned byte = 255; byte == 255 && !rest.empty(); rest = rest.subspan(1)) {
    byte = rest.front();
    sum += byte;
  }
  return sum;
}

}  // namespace

StreamHeaders::Shared StreamHeaders::after(const AVPacket& packet, const AVCodecParameters& stream,
                                           Shared before) {
  const Bytes palette = side_data_of(packet, AV_PKT_DATA_PALETTE);
  const Bytes extradata = side_data_of(packet, AV_PKT_DATA_NEW_EXTRADATA);
  const Bytes mpeg = is_mpeg_1_2_or_4(stream) ? mpeg_sequence_header(packet, stream) : Bytes();
  const bool is_key = (packet.flags & AV_PKT_FLAG_KEY) != 0;
  const bool has_units_to_read =
      ffmpeg::has_nal_units(stream) && (is_key || !ffmpeg::header_units(packet, stream).empty());
  if (palette.empty() && extradata.empty() && mpeg.empty() && !has_units_to_read) {
    return before;
  }

  StreamHeaders now = *before;
  if (!palette.empty()) {
    now.palette_.assign(palette.begin(), palette.end());
  }
  if (!extradata.empty()) {
    now.extradata_.assign(extradata.begin(), extradata.end());
    now.units_.clear();
  }
  if (!mpeg.empty()) {
    now.units_[{Kind::sequence_set, 0}].assign(mpeg.begin(), mpeg.end());
  }
  now.read_units(packet, stream);
  return now == *before ? std::move(before) : std::make_shared<StreamHeaders>(std::move(now));
}

void StreamHeaders::read_units(const AVPacket& packet, const AVCodecParameters& stream) {
  const bool is_h264 = stream.codec_id == AV_CODEC_ID_H264;
  const bool had_orientation = orientation_.has_value();
  const unsigned sei_type = is_h264 ? 6 : 39;
  const unsigned picture_set_type = is_h264 ? 8 : 34;
  SeiMessages messages;
  for (const Bytes bytes : ffmpeg::header_units(packet, stream)) {
    const unsigned type = ffmpeg::unit_type(bytes, stream);
    const Buffer unit(bytes.begin(), bytes.end());
    const Buffer payload =
        ffmpeg::payload_of(bytes.first(std::min<std::size_t>(bytes.size(), 256)), stream);
    BitReader fields(payload);
    const auto keep = [&](Kind kind, unsigned id) {
      constexpr unsigned most_ids = 256;
      const bool is_of_base_layer =
          is_h264 || (unit.size() > 1 && (unit[0] & 1U) == 0 && unit[1] < 8);
      if (id < most_ids && is_of_base_layer) {
        units_[{kind, id}] = unit;
      }
    };
    if (type == sei_type) {
      read_sei(unit, stream, messages);
    } else if (type == picture_set_type) {
      keep(Kind::picture_set, fields.read_golomb());
    } else if (is_h264 && type == 7) {
      fields.skip(24);
      keep(Kind::sequence_set, fields.read_golomb());
    } else if (type == 33) {
      keep(Kind::sequence_set, hevc_sequence_set_id(fields));
    } else if (type == 32) {
      keep(Kind::video_set, fields.read(4));
    }
  }
  // By the standards, an orientation ends at the next keyframe, but some encoders send it only
  // once. It is therefore dropped only if the stream has been repeating it, or a new recording
  // begins.
  if ((packet.flags & AV_PKT_FLAG_KEY) != 0) {
    repeats_orientation_ = repeats_orientation_ || (had_orientation && messages.has_orientation);
    const bool is_new_recording = messages.has_encoder_version;
    if ((repeats_orientation_ || is_new_recording) && !messages.has_orientation) {
      orientation_.reset();
      repeats_orientation_ = false;
    }
  }
}

void StreamHeaders::read_sei(const Buffer& unit, const AVCodecParameters& stream,
                             SeiMessages& found) {
  constexpr std::size_t user_data = 5;
  constexpr std::size_t display_orientation = 47;
  constexpr std::size_t uuid_bytes = 16;
  constexpr std::string_view x264 = "x264 - core ";

  const Buffer payload = ffmpeg::payload_of(unit, stream);
  for (Bytes rest(payload); rest.size() > 2;) {
    const std::size_t type = take_sei_number(rest);
    const std::size_t size = take_sei_number(rest);
    const Bytes message = rest.first(std::min(size, rest.size()));
    rest = rest.subspan(message.size());
    if (type == display_orientation) {
      orientation_ = orientation_in(BitReader(message));
      found.has_orientation = true;
    }
    // Keep x264's version message, which is sent only once: FFmpeg needs it to work around the
    // faults of old versions.
    if (type == user_data && message.size() > uuid_bytes + x264.size() &&
        std::ranges::equal(message.subspan(uuid_bytes, x264.size()), x264)) {
      units_[{Kind::encoder_version, 0}] = unit;
      found.has_encoder_version = true;
    }
  }
}

void StreamHeaders::restore_in(AVPacket& keyframe, const AVCodecParameters& stream) const {
  const Bytes extradata =
      extradata_.empty() ? Bytes(stream.extradata, stream.extradata_size) : Bytes(extradata_);
  attach(keyframe, AV_PKT_DATA_PALETTE, palette_);
  if (is_mpeg_1_2_or_4(stream)) {  // these decoders take new headers only from packets
    if (mpeg_sequence_header(keyframe, stream).empty()) {
      prepend(keyframe, units_.empty() ? extradata : Bytes(units_.begin()->second));
    }
    return;
  }
  if (ffmpeg::has_nal_units(stream) || !extradata_.empty()) {
    attach(keyframe, AV_PKT_DATA_NEW_EXTRADATA, extradata);
  }
  Buffer framed;
  for (const auto& [key, unit] : units_) {
    ffmpeg::append_unit(framed, unit, stream);
  }
  prepend(keyframe, framed);
}

std::optional<unsigned> StreamHeaders::top_temporal_layer(const AVCodecParameters& stream) const {
  if (stream.codec_id != AV_CODEC_ID_HEVC) {
    return std::nullopt;
  }
  std::optional<unsigned> top;
  constexpr std::size_t layers_byte = 21;  // of the container's configuration record
  const Bytes record =
      extradata_.empty() ? Bytes(stream.extradata, stream.extradata_size) : Bytes(extradata_);
  if (record.size() > layers_byte && record[0] == 1) {
    const unsigned layers = (record[layers_byte] >> 3U) & 7U;
    if (layers == 0) {
      return std::nullopt;
    }
    top = layers - 1;
  }
  for (const auto& [key, unit] : units_) {
    if (key.first == Kind::sequence_set && unit.size() > 2) {
      top = std::max(top.value_or(0), (unit[2] >> 1U) & 7U);
    }
  }
  return top;
}

}  // namespace blitlens
