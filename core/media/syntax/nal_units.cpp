#include "core/media/syntax/nal_units.hpp"

#include <algorithm>
#include <array>

namespace blitlens::ffmpeg {
namespace {

constexpr std::array<std::uint8_t, 3> start_code{0, 0, 1};

bool is_h264(const AVCodecParameters& stream) {
  return stream.codec_id == AV_CODEC_ID_H264;
}

/// The size in bytes of the length that precedes each H.264 or HEVC NAL unit in MP4 and Matroska. 0
/// for any other stream.
std::size_t nal_length_bytes(const AVCodecParameters& stream) {
  const std::span record(stream.extradata, stream.extradata_size);
  const std::size_t field = is_h264(stream) ? 4 : 21;
  const bool has_lengths = has_nal_units(stream) && record.size() > field && record[0] == 1;
  return has_lengths ? (record[field] & 3U) + 1 : 0;
}

/// Removes the first unit from `rest` and returns it. If its length is invalid, returns nothing and
/// leaves `rest` unchanged.
Bytes take_by_length(Bytes& rest, std::size_t prefix) {
  std::size_t length = 0;
  for (const std::uint8_t byte : rest.first(std::min(prefix, rest.size()))) {
    length = (length << 8U) | byte;
  }
  if (length == 0 || prefix + length > rest.size()) {
    return {};
  }
  const Bytes unit = rest.subspan(prefix, length);
  rest = rest.subspan(prefix + length);
  return unit;
}

bool is_slice(Bytes unit, const AVCodecParameters& stream) {
  const unsigned type = unit_type(unit, stream);
  return is_h264(stream) ? type >= 1 && type <= 5 : type < 32;
}

/// Calls `visit` for each unit before the first slice, and returns the bytes at that slice, or
/// nothing if there is no slice. The picture data itself is never searched.
Bytes walk_to_slice(const AVPacket& packet, const AVCodecParameters& stream, const auto& visit) {
  Bytes rest(packet.data, has_nal_units(stream) ? packet.size : 0);
  if (const std::size_t prefix = nal_length_bytes(stream); prefix > 0) {
    Bytes unit = take_by_length(rest, prefix);
    for (; !unit.empty() && !is_slice(unit, stream); unit = take_by_length(rest, prefix)) {
      visit(unit);
    }
    return unit;
  }
  rest = {std::ranges::search(rest, start_code).end(), rest.end()};
  while (!rest.empty() && !is_slice(rest, stream)) {
    const auto next = std::ranges::search(rest, start_code);
    Bytes unit(rest.begin(), next.begin());
    while (!unit.empty() && unit.back() == 0) {
      unit = unit.first(unit.size() - 1);
    }
    if (!unit.empty()) {
      visit(unit);
    }
    rest = {next.end(), rest.end()};
  }
  return rest;
}

/// The NAL unit type of the first slice. 0 if there is no slice, although 0 is also a valid HEVC
/// slice type.
unsigned first_slice_type(const AVPacket& packet, const AVCodecParameters& stream) {
  const Bytes slice = walk_to_slice(packet, stream, [](Bytes /*header*/) {});
  return slice.empty() ? 0 : unit_type(slice, stream);
}

}  // namespace

bool has_nal_units(const AVCodecParameters& stream) {
  return is_h264(stream) || stream.codec_id == AV_CODEC_ID_HEVC;
}

std::vector<Bytes> header_units(const AVPacket& packet, const AVCodecParameters& stream) {
  std::vector<Bytes> units;
  walk_to_slice(packet, stream, [&](Bytes unit) { units.push_back(unit); });
  return units;
}

unsigned unit_type(Bytes unit, const AVCodecParameters& stream) {
  return is_h264(stream) ? unit.front() & 31U : (unit.front() >> 1U) & 63U;
}

std::vector<std::uint8_t> payload_of(Bytes unit, const AVCodecParameters& stream) {
  std::vector<std::uint8_t> payload;
  int zeros = 0;
  for (const std::uint8_t byte :
       unit.subspan(std::min<std::size_t>(is_h264(stream) ? 1 : 2, unit.size()))) {
    if (zeros < 2 || byte != 3) {
      payload.push_back(byte);
    }
    zeros = byte == 0 ? zeros + 1 : 0;
  }
  return payload;
}

void append_unit(std::vector<std::uint8_t>& packet, Bytes unit, const AVCodecParameters& stream) {
  const std::size_t prefix = nal_length_bytes(stream);
  if (prefix == 0) {
    packet.insert(packet.end(), start_code.begin(), start_code.end());
  }
  for (std::size_t byte = prefix; byte > 0; --byte) {
    packet.push_back(static_cast<std::uint8_t>(unit.size() >> (8 * (byte - 1))));
  }
  packet.insert(packet.end(), unit.begin(), unit.end());
}

bool has_broken_lengths(const AVPacket& packet, const AVCodecParameters& stream) {
  const std::size_t prefix = nal_length_bytes(stream);
  Bytes rest(packet.data, packet.size);
  while (prefix > 0 && rest.size() >= prefix) {
    if (take_by_length(rest, prefix).empty()) {
      return true;
    }
  }
  return false;
}

bool is_h264_idr(const AVPacket& packet, const AVCodecParameters& stream) {
  return is_h264(stream) && first_slice_type(packet, stream) == 5;
}

bool is_disposable(const AVPacket& packet, const AVCodecParameters& stream,
                   std::optional<unsigned> top_layer) {
  const Bytes slice = walk_to_slice(packet, stream, [](Bytes /*header*/) {});
  if (slice.size() < 2) {
    return false;
  }
  if (is_h264(stream)) {
    return (slice[0] & 0x60U) == 0;  // nal_ref_idc
  }
  const unsigned type = unit_type(slice, stream);
  return type <= 8 && type % 2 == 0 && (slice[1] & 7U) - 1 == top_layer;
}

bool is_without_picture(const AVPacket& packet, const AVCodecParameters& stream) {
  bool has_header = false;
  const auto note = [&](Bytes unit) {
    const unsigned type = unit_type(unit, stream);
    has_header = has_header || (is_h264(stream) ? type >= 6 && type <= 12 : type <= 40);
  };
  return walk_to_slice(packet, stream, note).empty() && has_header &&
         (packet.flags & AV_PKT_FLAG_CORRUPT) == 0 && !has_broken_lengths(packet, stream);
}

bool is_hevc_broken_link(const AVPacket& packet, const AVCodecParameters& stream) {
  const unsigned type = is_h264(stream) ? 0 : first_slice_type(packet, stream);
  return type >= 16 && type <= 18;
}

}  // namespace blitlens::ffmpeg
