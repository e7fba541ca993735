#include "core/media/decode/tags.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "core/media/syntax/bit_reader.hpp"
#include "core/media/syntax/nal_units.hpp"

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

namespace blitlens::ffmpeg {
namespace {

std::optional<Layout> layout_of(const AVPixFmtDescriptor& format) {
  const std::span component(format.comp);
  if (format.nb_components == 1) {
    return Layout::grey;
  }
  if ((format.flags & AV_PIX_FMT_FLAG_RGB) != 0) {
    return component[0].plane == 2 ? std::optional(Layout::gbr) : std::nullopt;
  }
  if (component[1].plane == 1 && component[2].plane == 2) {
    return Layout::planar;
  }
  if (component[1].plane == 1 && component[1].offset < component[2].offset) {
    return Layout::semi_planar;
  }
  return std::nullopt;
}

std::optional<Matrix> matrix_of(AVColorSpace space) {
  switch (space) {
    case AVCOL_SPC_BT709:
      return Matrix::bt709;
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
      return Matrix::bt601;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
      return Matrix::bt2020;
    case AVCOL_SPC_SMPTE240M:
      return Matrix::smpte240m;
    case AVCOL_SPC_FCC:
      return Matrix::fcc;
    case AVCOL_SPC_YCGCO:
      return Matrix::ycgco;
    case AVCOL_SPC_ICTCP:
      return Matrix::ictcp;
    default:
      return std::nullopt;
  }
}

Primaries primaries_of(AVColorPrimaries primaries) {
  switch (primaries) {
    case AVCOL_PRI_BT470BG:
    case AVCOL_PRI_SMPTE170M:
    case AVCOL_PRI_SMPTE240M:
      return Primaries::bt601;
    case AVCOL_PRI_BT709:
      return Primaries::bt709;
    case AVCOL_PRI_BT2020:
      return Primaries::bt2020;
    case AVCOL_PRI_SMPTE431:
    case AVCOL_PRI_SMPTE432:
      return Primaries::p3;
    default:
      return Primaries::unknown;
  }
}

Range range_of(const AVFrame& frame) {
  // RGB is often tagged as limited range by mistake. ffmpeg ignores the tag too.
  const AVPixFmtDescriptor& described =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  if ((described.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_FLOAT)) != 0) {
    return Range::full;
  }
  // Deep grey is nearly always measurements, such as depth, which encoders tag as limited unasked.
  const bool is_hdr =
      frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
  if (described.nb_components == 1 && described.comp[0].depth > 8 && !is_hdr) {
    return Range::full;
  }
  if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) {
    return frame.color_range == AVCOL_RANGE_JPEG ? Range::full : Range::limited;
  }
  const std::string_view format = described.name;
  const bool is_grey = format.starts_with("gray") || format.starts_with("ya");
  return is_grey || format.starts_with("yuvj") ? Range::full : Range::limited;
}

Siting siting_of(AVChromaLocation location) {
  switch (location) {
    case AVCHROMA_LOC_CENTER:
      return Siting::centre;
    case AVCHROMA_LOC_TOPLEFT:
      return Siting::top_left;
    case AVCHROMA_LOC_TOP:
      return Siting::top;
    case AVCHROMA_LOC_BOTTOMLEFT:
      return Siting::bottom_left;
    case AVCHROMA_LOC_BOTTOM:
      return Siting::bottom;
    default:
      return Siting::left;
  }
}

Transfer transfer_of(AVColorTransferCharacteristic transfer) {
  switch (transfer) {
    case AVCOL_TRC_SMPTE2084:
      return Transfer::pq;
    case AVCOL_TRC_ARIB_STD_B67:
      return Transfer::hlg;
    case AVCOL_TRC_LINEAR:
      return Transfer::linear;
    default:
      return Transfer::sdr;
  }
}

/// The stream's side data of a type, or else the frame's. Null if neither has it.
template <class Data>
const Data* side_data(const AVStream& stream, AVPacketSideDataType in_stream, const AVFrame& frame,
                      AVFrameSideDataType in_frame) {
  const std::uint8_t* bytes = side_data_of(stream, in_stream).data();
  if (const AVFrameSideData* own = av_frame_get_side_data(&frame, in_frame);
      bytes == nullptr && own != nullptr) {
    bytes = own->data;
  }
  return reinterpret_cast<const Data*>(bytes);
}

}  // namespace

std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* found = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return found != nullptr ? std::span(found->data, found->size) : std::span<std::uint8_t>();
#else
  std::size_t size = 0;
  const std::uint8_t* bytes = av_stream_get_side_data(&stream, type, &size);
  return {bytes, size};
#endif
}

void add_side_data(AVStream& stream, AVPacketSideDataType type,
                   std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) {
    return;
  }
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  AVCodecParameters& coded = *stream.codecpar;
  std::uint8_t* data =
      allocated(av_packet_side_data_new(&coded.coded_side_data, &coded.nb_coded_side_data, type,
                                        bytes.size(), 0))
          ->data;
#else
  std::uint8_t* data = allocated(av_stream_new_side_data(&stream, type, bytes.size()));
#endif
  std::ranges::copy(bytes, data);
}

std::optional<PixelFormat> pixel_format_of(AVPixelFormat format) {
  if (format == AV_PIX_FMT_RGBA) {
    return PixelFormat{};
  }
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(format);
  const std::optional<Layout> layout = layout_of(described);
  constexpr auto readable =
      AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_FLOAT;
  const bool is_float = (described.flags & AV_PIX_FMT_FLAG_FLOAT) != 0;
  if (!layout || (described.flags & ~readable) != 0 ||
      (described.comp[0].depth > 16 && !is_float)) {
    return std::nullopt;
  }
  return PixelFormat{.layout = *layout,
                     .subsampling{1 << described.log2_chroma_w, 1 << described.log2_chroma_h},
                     .depth = described.comp[0].depth,
                     .shift = described.comp[0].shift,
                     .has_alpha_plane = described.nb_components == 4,
                     .is_float = is_float};
}

void fill_missing_codes(AVFrame& frame, const ColourCodes& codes, bool is_rgb) {
  // 0 is reserved, and ProRes uses it for unknown. As a matrix it means RGB.
  const auto fill = []<class Code>(Code& own, int other, Code end) {
    const auto is_set = [](int code) { return code != ColourCodes::unspecified && code > 0; };
    if (!is_set(own) && is_set(other) && other < end) {
      own = static_cast<Code>(other);
    }
  };
  fill(frame.color_primaries, codes.primaries, AVCOL_PRI_NB);
  fill(frame.color_trc, codes.transfer, AVCOL_TRC_NB);
  if (!is_rgb) {
    fill(frame.colorspace, codes.matrix, AVCOL_SPC_NB);
  }
}

Colour colour_of(const AVFrame& frame) {
  const std::optional<Matrix> tagged = matrix_of(frame.colorspace);
  return {.matrix = tagged.value_or(assumed_matrix({frame.width, frame.height})),
          .range = range_of(frame),
          .siting = siting_of(frame.chroma_location),
          .transfer = transfer_of(frame.color_trc),
          .matrix_is_assumed = !tagged,
          .primaries = primaries_of(frame.color_primaries),
          .has_srgb_curve = frame.color_trc == AVCOL_TRC_IEC61966_2_1};
}

std::span<const std::uint8_t> icc_profile_of(const AVStream& stream, const AVFrame& frame) {
  const AVFrameSideData* own = av_frame_get_side_data(&frame, AV_FRAME_DATA_ICC_PROFILE);
  const std::span<const std::uint8_t> profile = own != nullptr
                                                    ? std::span(own->data, own->size)
                                                    : side_data_of(stream, AV_PKT_DATA_ICC_PROFILE);
  constexpr std::size_t space_field = 16;
  const auto is_for = [&](std::string_view space) {
    return profile.size() >= space_field + space.size() &&
           std::ranges::equal(profile.subspan(space_field, space.size()), space);
  };
  if (is_for("CMYK") || is_for("Lab ")) {
    return {};
  }
  // FFmpeg's WebP decoder includes the byte that pads a chunk to an even length.
  const std::size_t stated_bytes = BitReader(profile).read(32);
  return stated_bytes + 1 == profile.size() ? profile.first(stated_bytes) : profile;
}

Coding coding_of(const AVFrame& frame, AVPixelFormat coded_format) {
#ifdef AV_FRAME_FLAG_KEY
  const bool is_key = (frame.flags & AV_FRAME_FLAG_KEY) != 0;
  const bool is_interlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
  const bool top_is_first = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
  const bool is_key = frame.key_frame != 0;
  const bool is_interlaced = frame.interlaced_frame != 0;
  const bool top_is_first = frame.top_field_first != 0;
#endif
  const Scan order = top_is_first ? Scan::top_field_first : Scan::bottom_field_first;
  return {av_get_pix_fmt_name(coded_format),
          av_get_picture_type_char(frame.pict_type),
          is_key,
          is_interlaced ? order : Scan::progressive,
          {frame.color_primaries, frame.color_trc, frame.colorspace},
          frame.decode_error_flags != 0 ? Integrity::concealed : Integrity::intact};
}

int peak_nits_of(const AVStream& stream, const AVFrame& frame) {
  const auto* content = side_data<AVContentLightMetadata>(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                                                          frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
  const auto* display =
      side_data<AVMasteringDisplayMetadata>(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, frame,
                                            AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  const double of_content = content != nullptr ? content->MaxCLL : 0;
  const double of_display =
      display != nullptr && display->has_luminance != 0 ? av_q2d(display->max_luminance) : 0;
  for (const double nits : {of_content, of_display}) {
    if (nits >= 100 && nits <= 10000) {  // other values are unset, or in the wrong unit
      return static_cast<int>(std::lround(nits));
    }
  }
  return Colour::assumed_peak_nits;
}

Orientation orientation_of(const AVStream& stream, const AVFrame& frame,
                           std::optional<Orientation> in_headers) {
  // The frame's side data is unreliable for H.264 and HEVC: it depends on which decoder thread
  // received the SEI message.
  if (has_nal_units(*stream.codecpar) && side_data_of(stream, AV_PKT_DATA_DISPLAYMATRIX).empty()) {
    return in_headers.value_or(Orientation{});
  }
  const auto* matrix = side_data<std::array<std::int32_t, 5>>(stream, AV_PKT_DATA_DISPLAYMATRIX,
                                                              frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (matrix == nullptr) {
    return {};
  }
  // The matrix maps (x, y) to (a x + c y, b x + d y). Reducing it to an angle would lose mirroring.
  const auto [a, b, unused, c, d] = *matrix;
  if (std::llabs(a) >= std::llabs(b)) {
    return {.transpose = false, .flip_x = a < 0, .flip_y = d < 0};
  }
  return {.transpose = true, .flip_x = c < 0, .flip_y = b < 0};
}

Ratio pixel_aspect_of(AVStream& stream, AVFrame& frame) {
  const AVRational aspect = av_guess_sample_aspect_ratio(nullptr, &stream, &frame);
  return aspect.num > 0 && aspect.den > 0 ? Ratio{aspect.num, aspect.den} : Ratio{};
}

}  // namespace blitlens::ffmpeg
