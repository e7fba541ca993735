#include "core/media/tags.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <span>

namespace blitlens::ffmpeg {
namespace {

std::optional<Layout> layout_of(const AVPixFmtDescriptor& format) {
  const std::span component(format.comp);
  if (format.nb_components == 1) {
    return Layout::grey;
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
    default:
      return std::nullopt;
  }
}

Range range_of(const AVFrame& frame) {
  if (frame.color_range != AVCOL_RANGE_UNSPECIFIED) {
    return frame.color_range == AVCOL_RANGE_JPEG ? Range::full : Range::limited;
  }
  const std::string_view format = av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format));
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
  if (transfer == AVCOL_TRC_SMPTE2084) {
    return Transfer::pq;
  }
  return transfer == AVCOL_TRC_ARIB_STD_B67 ? Transfer::hlg : Transfer::sdr;
}

const std::uint8_t* display_matrix_of(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* found =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  return found != nullptr ? found->data : nullptr;
#else
  return av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
}

const std::uint8_t* display_matrix_of(const AVFrame& frame) {
  const AVFrameSideData* found = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  return found != nullptr ? found->data : nullptr;
}

}  // namespace

std::optional<PixelFormat> pixel_format_of(AVPixelFormat format) {
  if (format == AV_PIX_FMT_RGBA) {
    return PixelFormat{};
  }
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(format);
  const std::optional<Layout> layout = layout_of(described);
  if (!layout || (described.flags != 0 && described.flags != AV_PIX_FMT_FLAG_PLANAR)) {
    return std::nullopt;
  }
  return PixelFormat{.layout = *layout,
                     .subsampling{1 << described.log2_chroma_w, 1 << described.log2_chroma_h},
                     .depth = described.comp[0].depth,
                     .shift = described.comp[0].shift};
}

Colour colour_of(const AVFrame& frame) {
  const std::optional<Matrix> tagged = matrix_of(frame.colorspace);
  return {.matrix = tagged.value_or(assumed_matrix({frame.width, frame.height})),
          .range = range_of(frame),
          .siting = siting_of(frame.chroma_location),
          .transfer = transfer_of(frame.color_trc),
          .matrix_is_assumed = !tagged};
}

Orientation orientation_of(const AVStream& stream, const AVFrame& frame) {
  const std::uint8_t* bytes = display_matrix_of(stream);
  bytes = bytes != nullptr ? bytes : display_matrix_of(frame);
  if (bytes == nullptr) {
    return {};
  }
  // It takes (x, y) to (a x + c y, b x + d y). An angle alone would lose a mirror.
  std::array<std::int32_t, 5> matrix{};
  std::memcpy(matrix.data(), bytes, sizeof matrix);
  const auto [a, b, unused, c, d] = matrix;
  if (std::llabs(a) >= std::llabs(b)) {
    return {.transpose = false, .flip_x = a < 0, .flip_y = d < 0};
  }
  return {.transpose = true, .flip_x = c < 0, .flip_y = b < 0};
}

Ratio pixel_aspect_of(AVFormatContext& container, AVStream& stream, AVFrame& frame) {
  const AVRational aspect = av_guess_sample_aspect_ratio(&container, &stream, &frame);
  return aspect.num > 0 && aspect.den > 0 ? Ratio{aspect.num, aspect.den} : Ratio{};
}

}  // namespace blitlens::ffmpeg
