#include "core/media/repacker.hpp"

#include <algorithm>

#include "core/media/tags.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace blitlens {
namespace {

AVPixelFormat format_of(const AVFrame& frame) {
  return static_cast<AVPixelFormat>(frame.format);
}

AVPixelFormat readable_format_for(const AVFrame& frame) {
  if (ffmpeg::pixel_format_of(format_of(frame))) {
    return format_of(frame);
  }
  const AVPixFmtDescriptor& source = *av_pix_fmt_desc_get(format_of(frame));
  constexpr auto mere_arrangement = AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_PLANAR;
  if ((source.flags & ~mere_arrangement) != 0 || frame.colorspace == AVCOL_SPC_RGB) {
    return AV_PIX_FMT_RGBA;
  }
  for (const auto* other = av_pix_fmt_desc_next(nullptr); other != nullptr;
       other = av_pix_fmt_desc_next(other)) {
    const AVPixelFormat candidate = av_pix_fmt_desc_get_id(other);
    if (ffmpeg::pixel_format_of(candidate) && other->nb_components == source.nb_components &&
        other->log2_chroma_w == source.log2_chroma_w &&
        other->log2_chroma_h == source.log2_chroma_h &&
        other->comp[0].depth == source.comp[0].depth) {
      return candidate;
    }
  }
  return AV_PIX_FMT_RGBA;
}

const int* coefficients_of(Matrix matrix) {
  switch (matrix) {
    case Matrix::bt709:
      return sws_getCoefficients(SWS_CS_ITU709);
    case Matrix::bt2020:
      return sws_getCoefficients(SWS_CS_BT2020);
    case Matrix::smpte240m:
      return sws_getCoefficients(SWS_CS_SMPTE240M);
    case Matrix::fcc:
      return sws_getCoefficients(SWS_CS_FCC);
    case Matrix::bt601:
      break;
  }
  return sws_getCoefficients(SWS_CS_ITU601);
}

}  // namespace

bool Repacker::is_needed_for(const AVFrame& frame) {
  const bool is_bottom_up =
      std::ranges::any_of(frame.linesize, [](int pitch) { return pitch < 0; });
  return is_bottom_up || !ffmpeg::pixel_format_of(format_of(frame));
}

ffmpeg::FramePtr Repacker::repack(const AVFrame& source, FramePool* pinned) {
  const AVPixelFormat format = readable_format_for(source);
  constexpr int exact = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  scaler_.reset(sws_getCachedContext(scaler_.release(), source.width, source.height,
                                     format_of(source), source.width, source.height, format, exact,
                                     nullptr, nullptr, nullptr));
  if (!scaler_) {
    throw Error("the pixel format {} cannot be converted", av_get_pix_fmt_name(format_of(source)));
  }
  if (format == AV_PIX_FMT_RGBA) {
    const Colour colour = ffmpeg::colour_of(source);
    const int* coefficients = coefficients_of(colour.matrix);
    constexpr int unchanged = 1 << 16;
    sws_setColorspaceDetails(scaler_.get(), coefficients, colour.range == Range::full ? 1 : 0,
                             coefficients, 1, 0, unchanged, unchanged);
  }
  ffmpeg::FramePtr target = allocate_like(source, format);
  target->opaque = nullptr;  // FramePool's mark, which was about the source
  if (pinned != nullptr) {
    pinned->relocate(*target);
  }
  ffmpeg::check(sws_scale_frame(scaler_.get(), target.get(), &source), "libswscale failed");
  return target;
}

ffmpeg::FramePtr Repacker::allocate_like(const AVFrame& source, AVPixelFormat format) {
  constexpr int alignment = 64;
  const int needed = av_image_get_buffer_size(format, source.width, source.height, alignment);
  ffmpeg::check(needed, "the picture is too large");
  const std::size_t bytes = static_cast<std::size_t>(needed) + alignment;  // its SIMD overshoots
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
