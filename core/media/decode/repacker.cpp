#include "core/media/decode/repacker.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "core/media/decode/tags.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace blitlens {
namespace {

AVPixelFormat format_of(const AVFrame& frame) {
  return static_cast<AVPixelFormat>(frame.format);
}

/// Whether the backends can read the frame as it is.
bool is_readable(const AVFrame& frame) {
  return ffmpeg::pixel_format_of(format_of(frame)).has_value();
}

bool is_xyz(const AVPixFmtDescriptor& format) {
  return std::string_view(format.name).starts_with("xyz");
}

/// A format that the backends read, with the same components, subsampling and depth as `source`.
std::optional<AVPixelFormat> planar_equivalent_of(const AVPixFmtDescriptor& source) {
  // libswscale would change the range on the way into or out of a yuvj format.
  const auto shape = [](const AVPixFmtDescriptor& format) {
    return std::tuple(format.nb_components, format.log2_chroma_w, format.log2_chroma_h,
                      format.comp[0].depth, std::string_view(format.name).starts_with("yuvj"),
                      format.flags & ~(AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PLANAR));
  };
  for (const auto* other = av_pix_fmt_desc_next(nullptr); other != nullptr;
       other = av_pix_fmt_desc_next(other)) {
    const AVPixelFormat candidate = av_pix_fmt_desc_get_id(other);
    if (candidate != AV_PIX_FMT_RGBA && ffmpeg::pixel_format_of(candidate) &&
        shape(*other) == shape(source)) {
      return candidate;
    }
  }
  return std::nullopt;
}

AVPixelFormat readable_format_for(const AVFrame& frame, bool with_full_chroma) {
  if (is_readable(frame) && !with_full_chroma) {
    return format_of(frame);
  }
  AVPixFmtDescriptor source = *av_pix_fmt_desc_get(format_of(frame));
  if (with_full_chroma) {
    source.log2_chroma_w = source.log2_chroma_h = 0;
  }
  if (is_xyz(source)) {
    return AV_PIX_FMT_GBRPF32;
  }
  const bool is_bayer = (source.flags & AV_PIX_FMT_FLAG_BAYER) != 0;
  const bool fits_rgba8 = (is_bayer ? av_get_bits_per_pixel(&source) : source.comp[0].depth) <= 8;
  if (source.nb_components == 2) {  // grey with alpha
    source.nb_components = 4;
    source.flags |= AV_PIX_FMT_FLAG_RGB;
  }
  if (const auto twin = planar_equivalent_of(source);
      twin && (!fits_rgba8 || (source.flags & AV_PIX_FMT_FLAG_RGB) == 0)) {
    return *twin;
  }
  if (fits_rgba8) {
    return AV_PIX_FMT_RGBA;
  }
  return (source.flags & AV_PIX_FMT_FLAG_ALPHA) != 0 ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRP16;
}

/// Whether libswscale would change the samples on their way into planes, by taking them through YUV
/// or through integers. It has exact short cuts for RGB of 16 bits.
bool is_inexact_in_swscale(const AVPixFmtDescriptor& source, const AVPixFmtDescriptor& target) {
  const int depth = source.comp[0].depth;
  const bool is_packed_rgb =
      (source.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PLANAR)) == AV_PIX_FMT_FLAG_RGB;
  return depth > 8 && depth == target.comp[0].depth &&
         ((source.flags & AV_PIX_FMT_FLAG_FLOAT) != 0 || source.nb_components == 2 ||
          (is_packed_rgb && depth != 16));
}

void read_component_row(const AVFrame& frame, int component, int y, void* into, int sample_bytes) {
  std::array<const std::uint8_t*, 4> planes{};
  std::copy_n(std::begin(frame.data), planes.size(), planes.begin());
  av_read_image_line2(into, planes.data(), std::data(frame.linesize),
                      av_pix_fmt_desc_get(format_of(frame)), 0, y, component, frame.width, 0,
                      sample_bytes);
}

std::uint8_t* component_row(const AVFrame& planar, int component, std::ptrdiff_t y) {
  const int plane = std::span(av_pix_fmt_desc_get(format_of(planar))->comp)[component].plane;
  return std::span(planar.data)[plane] + (y * std::span(planar.linesize)[plane]);
}

/// Copies each component's samples into its own plane. Grey with alpha fills all three colours.
void copy_to_planes(const AVFrame& source, const AVFrame& target) {
  const bool is_grey_with_alpha = av_pix_fmt_desc_get(format_of(source))->nb_components == 2;
  const AVPixFmtDescriptor& planar = *av_pix_fmt_desc_get(format_of(target));
  const int components = planar.nb_components;
  for (int y = 0; y < source.height; ++y) {
    for (int component = 0; component < components; ++component) {
      read_component_row(source, is_grey_with_alpha ? component / 3 : component, y,
                         component_row(target, component, y), planar.comp[0].step);
    }
  }
}

/// Converts digital cinema's X'Y'Z' to linear floats with BT.709's primaries. Colours outside that
/// gamut keep their values below 0 and above 1, where libswscale would clip them.
void convert_xyz(const AVFrame& source, AVFrame& target) {
  static const auto light = [] {
    std::array<float, 4096> table{};
    for (std::size_t code = 0; code < table.size(); ++code) {
      table.at(code) = std::pow(static_cast<float>(code) / 4095, 2.6F);
    }
    return table;
  }();
  constexpr std::array<std::array<float, 3>, 3> to_rgb{{{3.240970F, -1.537383F, -0.498611F},
                                                        {-0.969244F, 1.875968F, 0.041555F},
                                                        {0.055630F, -0.203977F, 1.056972F}}};
  std::array<std::vector<std::uint16_t>, 3> xyz;
  for (int y = 0; y < source.height; ++y) {
    for (int component = 0; std::vector<std::uint16_t> & row : xyz) {
      row.resize(source.width);
      read_component_row(source, component++, y, row.data(), 2);
    }
    for (int component = 0; const auto& [of_x, of_y, of_z] : to_rgb) {
      auto* row = reinterpret_cast<float*>(component_row(target, component++, y));
      for (int x = 0; x < source.width; ++x) {
        row[x] = (of_x * light[xyz[0][x]]) + (of_y * light[xyz[1][x]]) + (of_z * light[xyz[2][x]]);
      }
    }
  }
  target.color_primaries = AVCOL_PRI_BT709;
  target.color_trc = AVCOL_TRC_LINEAR;
}

}  // namespace

bool Repacker::is_needed_for(const AVFrame& frame) {
  const bool is_bottom_up =
      std::ranges::any_of(frame.linesize, [](int pitch) { return pitch < 0; });
  return is_bottom_up || !is_readable(frame);
}

ffmpeg::FramePtr Repacker::repack(const AVFrame& source, FramePool* pinned, bool with_full_chroma) {
  const AVPixelFormat format = readable_format_for(source, with_full_chroma);
  ffmpeg::FramePtr target = allocate_like(source, format);
  target->opaque = nullptr;  // FramePool's tag was copied from the source, and does not apply
  if (pinned != nullptr) {
    pinned->relocate(*target);
  }
  const AVPixFmtDescriptor& described = *av_pix_fmt_desc_get(format_of(source));
  if (is_xyz(described)) {
    convert_xyz(source, *target);
  } else if (is_inexact_in_swscale(described, *av_pix_fmt_desc_get(format))) {
    copy_to_planes(source, *target);
  } else {
    run_swscale(source, *target);
  }
  return target;
}

void Repacker::run_swscale(const AVFrame& source, AVFrame& target) {
  constexpr int exact = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  scaler_.reset(sws_getCachedContext(scaler_.release(), source.width, source.height,
                                     format_of(source), source.width, source.height,
                                     format_of(target), exact, nullptr, nullptr, nullptr));
  if (!scaler_) {
    throw Error("the pixel format {} is not supported", av_get_pix_fmt_name(format_of(source)));
  }
  ffmpeg::check(sws_scale_frame(scaler_.get(), &target, &source), "libswscale failed");
}

ffmpeg::FramePtr Repacker::allocate_like(const AVFrame& source, AVPixelFormat format) {
  constexpr int alignment = 64;
  const int needed = av_image_get_buffer_size(format, source.width, source.height, alignment);
  ffmpeg::check(needed, "the picture is too large");
  // libswscale's SIMD code overruns the end.
  const std::size_t bytes = static_cast<std::size_t>(needed) + alignment;
  if (bytes != pooled_bytes_) {
    pool_.reset(ffmpeg::allocated(av_buffer_pool_init(bytes, nullptr)));
    pooled_bytes_ = bytes;
  }

  ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  ffmpeg::check(av_frame_copy_props(frame.get(), &source), "cannot copy a frame's tags");
  frame->format = format;
  frame->width = source.width;
  frame->height = source.height;
  frame->buf[0] = ffmpeg::allocated(av_buffer_pool_get(pool_.get()));
  av_image_fill_arrays(std::data(frame->data), std::data(frame->linesize), frame->buf[0]->data,
                       format, source.width, source.height, alignment);
  return frame;
}

}  // namespace blitlens
