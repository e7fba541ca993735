#include "core/media/encode/colour_metadata.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "core/media/decode/tags.hpp"
#include "core/media/syntax/nal_units.hpp"

extern "C" {
#include <libavutil/crc.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/opt.h>
}

namespace blitlens {
namespace {

using ByteString = std::vector<std::uint8_t>;

constexpr int steps_per_chromaticity = 50'000;
constexpr int steps_per_nit = 10'000;

std::uint32_t in_steps(AVRational value, int steps) {
  const std::int64_t count = value.den > 0 ? av_rescale(value.num, steps, value.den) : 0;
  return static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(count, 0, std::numeric_limits<std::int32_t>::max()));
}

void append_big_endian(ByteString& bytes, std::uint32_t value, int length) {
  for (int byte = length - 1; byte >= 0; --byte) {
    bytes.push_back(static_cast<std::uint8_t>(value >> (8 * byte)));
  }
}

/// `order` lists the primaries, with 0 for red, 1 for green and 2 for blue.
ByteString mastering_bytes(const HdrMetadata::MasteringDisplay& display,
                           std::array<std::size_t, 3> order) {
  ByteString bytes;
  for (const std::size_t point : {order[0], order[1], order[2], std::size_t{3}}) {
    for (const std::uint32_t coordinate : display.points.at(point)) {
      append_big_endian(bytes, coordinate, 2);
    }
  }
  append_big_endian(bytes, display.max_luminance, 4);
  append_big_endian(bytes, display.min_luminance, 4);
  return bytes;
}

ByteString light_level_bytes(const HdrMetadata::LightLevel& level, int steps, int length) {
  ByteString bytes;
  append_big_endian(bytes, level.max_content * steps, length);
  append_big_endian(bytes, level.max_frame_average * steps, length);
  return bytes;
}

void insert_into(AVPacket& packet, std::ptrdiff_t position, const ByteString& bytes) {
  const int old_size = packet.size;
  ffmpeg::check(av_grow_packet(&packet, static_cast<int>(bytes.size())), "cannot be encoded");
  std::copy_backward(packet.data + position, packet.data + old_size, packet.data + packet.size);
  std::ranges::copy(bytes, packet.data + position);
}

/// Appends a NAL unit with one SEI message, as in Annex B, which is what all the encoders deliver.
void append_sei(ByteString& units, AVCodecID codec, std::uint8_t type, const ByteString& payload) {
  append_big_endian(units, 1, 4);
  if (codec == AV_CODEC_ID_H264) {
    units.push_back(6);
  } else {
    append_big_endian(units, (39U << 9U) | 1U, 2);  // a prefix SEI in the lowest temporal layer
  }
  units.push_back(type);
  units.push_back(static_cast<std::uint8_t>(payload.size()));
  for (int zeros = 0; const std::uint8_t byte : payload) {
    if (zeros == 2 && byte <= 3) {
      units.push_back(3);  // so that the bytes cannot be taken for a start code
      zeros = 0;
    }
    units.push_back(byte);
    zeros = byte == 0 ? zeros + 1 : 0;
  }
  units.push_back(0x80);
}

void add_sei(AVPacket& packet, AVCodecID codec, const HdrMetadata& hdr) {
  ByteString units;
  if (hdr.mastering_display) {
    append_sei(units, codec, 137, mastering_bytes(*hdr.mastering_display, {1, 2, 0}));
  }
  if (hdr.light_level) {
    append_sei(units, codec, 144, light_level_bytes(*hdr.light_level, 1, 2));
  }
  if (units.empty()) {
    return;
  }
  const ffmpeg::ParametersPtr annex_b(ffmpeg::allocated(avcodec_parameters_alloc()));
  annex_b->codec_id = codec;
  const std::vector<ffmpeg::Bytes> headers = ffmpeg::header_units(packet, *annex_b);
  insert_into(packet,
              headers.empty() ? 0 : headers.back().data() + headers.back().size() - packet.data,
              units);
}

void append_chunk(ByteString& chunks, std::string_view name, const ByteString& data) {
  append_big_endian(chunks, static_cast<std::uint32_t>(data.size()), 4);
  const std::size_t start = chunks.size();
  chunks.insert(chunks.end(), name.begin(), name.end());
  chunks.insert(chunks.end(), data.begin(), data.end());
  append_big_endian(
      chunks,
      ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0U, &chunks[start], chunks.size() - start), 4);
}

void add_png_chunks(AVPacket& packet, const StreamShape& shape) {
  const Colour& colour = shape.format.colour;
  if (!shape.needs_colour_tags() || (colour.icc_profile && colour.transfer == Transfer::sdr)) {
    return;
  }
  // Readers ignore a cICP chunk that leaves anything unspecified.
  const auto or_else = [](int code, int assumed) {
    return static_cast<std::uint8_t>(code != ColourCodes::unspecified ? code : assumed);
  };
  ByteString chunks;
  append_chunk(
      chunks, "cICP",
      {or_else(shape.codes.primaries, colour.is_tone_mapped() ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709),
       or_else(shape.codes.transfer, AVCOL_TRC_BT709), AVCOL_SPC_RGB, 1});
  if (shape.hdr.mastering_display) {
    append_chunk(chunks, "mDCV", mastering_bytes(*shape.hdr.mastering_display, {0, 1, 2}));
  }
  if (shape.hdr.light_level) {
    append_chunk(chunks, "cLLI", light_level_bytes(*shape.hdr.light_level, steps_per_nit, 4));
  }
  constexpr int after_image_header = 33;
  insert_into(packet, after_image_header, chunks);
}

template <class Data>
void add_struct(AVStream& stream, AVPacketSideDataType type, const Data& data) {
  ffmpeg::add_side_data(stream, type, {reinterpret_cast<const std::uint8_t*>(&data), sizeof data});
}

}  // namespace

HdrMetadata hdr_metadata_of(const AVStream& stream, const AVFrame& first) {
  const auto find = [&](AVPacketSideDataType in_stream, AVFrameSideDataType in_frame) {
    const void* data = ffmpeg::side_data_of(stream, in_stream).data();
    const AVFrameSideData* own = av_frame_get_side_data(&first, in_frame);
    return data == nullptr && own != nullptr ? own->data : data;
  };
  HdrMetadata hdr;
  if (const auto* display = static_cast<const AVMasteringDisplayMetadata*>(
          find(AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA))) {
    HdrMetadata::MasteringDisplay& kept = hdr.mastering_display.emplace();
    for (std::size_t i = 0; display->has_primaries != 0 && i < kept.points.size(); ++i) {
      const std::span xy(i < 3 ? std::span(display->display_primaries)[i] : display->white_point);
      kept.points.at(i) = {in_steps(xy[0], steps_per_chromaticity),
                           in_steps(xy[1], steps_per_chromaticity)};
    }
    if (display->has_luminance != 0) {
      kept.max_luminance = in_steps(display->max_luminance, steps_per_nit);
      kept.min_luminance = in_steps(display->min_luminance, steps_per_nit);
    }
  }
  if (const auto* level = static_cast<const AVContentLightMetadata*>(
          find(AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL))) {
    hdr.light_level = {level->MaxCLL, level->MaxFALL};
  }
  hdr.is_dynamic = av_frame_get_side_data(&first, AV_FRAME_DATA_DYNAMIC_HDR_PLUS) != nullptr ||
                   find(AV_PKT_DATA_DOVI_CONF, AV_FRAME_DATA_DOVI_RPU_BUFFER) != nullptr;
  return hdr;
}

void add_colour_metadata(AVFormatContext& output, AVStream& video, const StreamShape& shape) {
  if (const auto& kept = shape.hdr.mastering_display) {
    AVMasteringDisplayMetadata display{
        .min_luminance = av_make_q(static_cast<int>(kept->min_luminance), steps_per_nit),
        .max_luminance = av_make_q(static_cast<int>(kept->max_luminance), steps_per_nit),
        .has_primaries = kept->points[3][1] > 0 ? 1 : 0,
        .has_luminance = kept->max_luminance > 0 ? 1 : 0};
    for (std::size_t i = 0; i < kept->points.size(); ++i) {
      const std::span xy(i < 3 ? std::span(display.display_primaries)[i] : display.white_point);
      std::ranges::transform(kept->points.at(i), xy.begin(), [](std::uint32_t steps) {
        return av_make_q(static_cast<int>(steps), steps_per_chromaticity);
      });
    }
    add_struct(video, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, display);
  }
  if (const auto& level = shape.hdr.light_level) {
    // FFmpeg ignores Matroska's MaxCLL unless there is a MaxFALL, and FFV1 has no other place for
    // it. Both are upper bounds, so MaxCLL can stand in.
    const bool needs_average =
        level->max_frame_average == 0 && video.codecpar->codec_id == AV_CODEC_ID_FFV1;
    add_struct(
        video, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
        AVContentLightMetadata{level->max_content,
                               needs_average ? level->max_content : level->max_frame_average});
  }
  if (const IccProfile& profile = shape.format.colour.icc_profile) {
    ffmpeg::add_side_data(video, AV_PKT_DATA_ICC_PROFILE, *profile.bytes);
    ffmpeg::check(av_opt_set(output.priv_data, "movflags", "+write_colr+prefer_icc", 0),
                  "cannot store the ICC profile");
  }
}

void add_colour_metadata(AVPacket& packet, AVCodecID codec, const StreamShape& shape) {
  if (codec == AV_CODEC_ID_PNG) {
    add_png_chunks(packet, shape);
  } else if ((codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC) &&
             (packet.flags & AV_PKT_FLAG_KEY) != 0) {
    add_sei(packet, codec, shape.hdr);
  }
}

}  // namespace blitlens
