#include "core/media/syntax/vpx.hpp"

#include <span>

#include "core/media/syntax/bit_reader.hpp"

namespace blitlens::vpx {
namespace {

struct Vp9Header {
  bool is_key = false;
  bool is_hidden = false;
};

Vp9Header vp9_header_of(std::span<const std::uint8_t> frame) {
  BitReader header(frame);
  const bool has_marker = header.read(2) == 2;
  header.skip(header.read(2) == 3 ? 1 : 0);  // the profile
  const bool shows_an_earlier_frame = header.read_flag();
  if (!has_marker || shows_an_earlier_frame) {
    return {};
  }
  return {.is_key = !header.read_flag(), .is_hidden = !header.read_flag()};
}

bool is_vpx(const AVCodecParameters& stream) {
  return stream.codec_id == AV_CODEC_ID_VP8 || stream.codec_id == AV_CODEC_ID_VP9;
}

}  // namespace

bool has_alpha(const AVStream& stream) {
  return is_vpx(*stream.codecpar) && ffmpeg::tag_of(stream.metadata, "alpha_mode") == "1";
}

bool has_predicted_alpha(const AVPacket& packet, const AVCodecParameters& stream) {
  constexpr std::size_t id_bytes = 8;
  constexpr int alpha_id = 1;
  std::size_t size = 0;
  const std::uint8_t* addition =
      av_packet_get_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
  if (!is_vpx(stream) || size <= id_bytes || addition[id_bytes - 1] != alpha_id) {
    return false;
  }
  const std::span frame = std::span(addition, size).subspan(id_bytes);
  return stream.codec_id == AV_CODEC_ID_VP8 ? (frame[0] & 1U) != 0 : !vp9_header_of(frame).is_key;
}

bool is_hidden_frame(const AVPacket& packet, const AVCodecParameters& stream) {
  const std::span bytes(packet.data, packet.size);
  const bool is_superframe = (bytes.back() & 0xE0U) == 0xC0;
  return stream.codec_id == AV_CODEC_ID_VP9 && !is_superframe && vp9_header_of(bytes).is_hidden;
}

}  // namespace blitlens::vpx
