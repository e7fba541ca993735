#include "core/media/nal_units.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace blitlens::ffmpeg {
namespace {

using Bytes = std::span<const std::uint8_t>;

/// In MP4 and Matroska, H.264 and HEVC put a length of this many bytes before each NAL unit. 0 for
/// any other stream.
std::size_t nal_length_bytes(const AVCodecParameters& stream) {
  const std::span record(stream.extradata, stream.extradata_size);
  const std::size_t field = stream.codec_id == AV_CODEC_ID_H264 ? 4 : 21;
  const bool has_lengths =
      (stream.codec_id == AV_CODEC_ID_H264 || stream.codec_id == AV_CODEC_ID_HEVC) &&
      record.size() > field && record[0] == 1;
  return has_lengths ? (record[field] & 3U) + 1 : 0;
}

/// Calls `visit` with each unit's first byte. False if the lengths do not add up.
bool walk_lengths(Bytes rest, std::size_t prefix, const auto& visit) {
  while (rest.size() >= prefix) {
    std::size_t length = 0;
    for (const std::uint8_t byte : rest.first(prefix)) {
      length = (length << 8U) | byte;
    }
    if (length == 0 || length > rest.size() - prefix) {
      return false;
    }
    visit(rest[prefix]);
    rest = rest.subspan(prefix + length);
  }
  return true;
}

void walk_start_codes(Bytes rest, const auto& visit) {
  constexpr std::array<std::uint8_t, 3> start_code{0, 0, 1};
  while (!(rest = {std::ranges::search(rest, start_code).end(), rest.end()}).empty()) {
    visit(rest.front());
  }
}

/// Whether any of an H.264 packet's units is of a type from `first` to `last`.
bool has_h264_unit(const AVPacket& packet, const AVCodecParameters& stream, unsigned first,
                   unsigned last) {
  bool is_found = false;
  const auto visit = [&](unsigned header) {
    is_found = is_found || ((header & 31U) >= first && (header & 31U) <= last);
  };
  const Bytes bytes(packet.data, packet.size);
  if (const std::size_t prefix = nal_length_bytes(stream); prefix > 0) {
    walk_lengths(bytes, prefix, visit);
  } else {
    walk_start_codes(bytes, visit);
  }
  return is_found;
}

}  // namespace

bool is_damaged(const AVPacket& packet, const AVCodecParameters& stream) {
  const std::size_t prefix = nal_length_bytes(stream);
  return (packet.flags & AV_PKT_FLAG_CORRUPT) != 0 ||
         (prefix > 0 &&
          !walk_lengths(Bytes(packet.data, packet.size), prefix, [](int /*header*/) {}));
}

bool is_h264_idr(const AVPacket& packet, const AVCodecParameters& stream) {
  return stream.codec_id == AV_CODEC_ID_H264 && has_h264_unit(packet, stream, 5, 5);
}

bool is_h264_without_picture(const AVPacket& packet, const AVCodecParameters& stream) {
  constexpr int most_header_bytes = 2048;  // which spares a search through every picture
  return stream.codec_id == AV_CODEC_ID_H264 && packet.size <= most_header_bytes &&
         has_h264_unit(packet, stream, 6, 12) && !has_h264_unit(packet, stream, 1, 5) &&
         !is_damaged(packet, stream);
}

}  // namespace blitlens::ffmpeg
