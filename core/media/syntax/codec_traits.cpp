#include "core/media/syntax/codec_traits.hpp"

#include <algorithm>
#include <array>

namespace blitlens {

bool is_intra_only(const AVCodecParameters& stream) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codec_id);
  // FFV1 is listed as intra-only, but carries its coder's state from frame to frame.
  return codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0 &&
         stream.codec_id != AV_CODEC_ID_FFV1;
}

bool has_clean_keyframes(const AVCodecParameters& stream) {
  constexpr std::array codecs{AV_CODEC_ID_H264,       AV_CODEC_ID_HEVC,  AV_CODEC_ID_MPEG1VIDEO,
                              AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4, AV_CODEC_ID_VC1,
                              AV_CODEC_ID_WMV3,       AV_CODEC_ID_VP8,   AV_CODEC_ID_VP9,
                              AV_CODEC_ID_AV1,        AV_CODEC_ID_FFV1,  AV_CODEC_ID_PNG};
  return is_intra_only(stream) || std::ranges::count(codecs, stream.codec_id) > 0;
}

bool conceals_damage(const AVCodecParameters& stream) {
  constexpr std::array codecs{AV_CODEC_ID_H264,  AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO,
                              AV_CODEC_ID_MPEG4, AV_CODEC_ID_VC1,        AV_CODEC_ID_WMV3};
  return std::ranges::count(codecs, stream.codec_id) > 0;
}

bool has_one_frame_per_packet(const AVCodecParameters& stream) {
  switch (stream.codec_id) {
    case AV_CODEC_ID_H264:
    case AV_CODEC_ID_HEVC:
      return stream.field_order == AV_FIELD_PROGRESSIVE || stream.field_order == AV_FIELD_UNKNOWN;
    case AV_CODEC_ID_VP9:
    case AV_CODEC_ID_AV1:
    case AV_CODEC_ID_FFV1:
      return true;
    default:
      return is_intra_only(stream);
  }
}

ColourCodes codes_defined_by(const AVCodecParameters& stream) {
  constexpr std::array with_bt601{AV_CODEC_ID_THEORA, AV_CODEC_ID_VP3,   AV_CODEC_ID_VP8,
                                  AV_CODEC_ID_WEBP,   AV_CODEC_ID_MJPEG, AV_CODEC_ID_MJPEGB};
  if (std::ranges::count(with_bt601, stream.codec_id) > 0) {
    return {.matrix = AVCOL_SPC_BT470BG};
  }
  // Radiance's format has no ID in FFmpeg 5.1.
  const std::string_view name = avcodec_get_name(stream.codec_id);
  return name == "exr" || name == "hdr" ? ColourCodes{.transfer = AVCOL_TRC_LINEAR} : ColourCodes{};
}

}  // namespace blitlens
