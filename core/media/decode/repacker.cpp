#include "core/media/decode/repacker.hpp"

#include <algorithm>

#include "core/media/decode/tags.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace blitlens {
namespace {

AVPixelFormat format_of(const AVFrame& frame) {
  return static_cast<AVPixelFormat>(frame.format);
}

/// Whether the backends can read the frame as it is. They do not convert RGBA8, so HDR frames in
/// that format have to be repacked.
bool is_readable(const AVFrame& frame) {
  return format_of(frame) == AV_PIX_FMT_RGBA
             ? !ffmpeg::colour_of(frame).is_tone_mapped()
             : ffmpeg::pixel_format_of(format_of(frame)).has_value();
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
  const bool is_xyz = std::string_view(source.name).starts_with("xyz");
  const bool fits_rgba8 = source.comp[0].depth <= 8 && !ffmpeg::colour_of(frame).is_tone_mapped();
  if (const auto twin = planar_equivalent_of(source);
      twin && !is_xyz && (!fits_rgba8 || (source.flags & AV_PIX_FMT_FLAG_RGB) == 0)) {
    return *twin;
  }
  if (fits_rgba8) {
    return AV_PIX_FMT_RGBA;
  }
  return (source.flags & AV_PIX_FMT_FLAG_ALPHA) != 0 ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_GBRP16;
}

}  // namespace

bool Repacker::is_needed_for(const AVFrame& frame) {
  const bool is_bottom_up =
      std::ranges::any_of(frame.linesize, [](int pitch) { return pitch < 0; });
  return is_bottom_up || !is_readable(frame);
}

ffmpeg::FramePtr Repacker::repack(const AVFrame& source, FramePool* pinned, bool with_full_chroma) {
  const AVPixelFormat format = readable_format_for(source, with_full_chroma);
  constexpr int exact = SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP;
  scaler_.reset(sws_getCachedContext(scaler_.release(), source.width, source.height,
                                     format_of(source), source.width, source.height, format, exact,
                                     nullptr, nullptr, nullptr));
  if (!scaler_) {
    throw Error("the pixel format {} cannot be converted", av_get_pix_fmt_name(format_of(source)));
  }
  ffmpeg::FramePtr target = allocate_like(source, format);
  target->opaque = nullptr;  // FramePool's tag was copied from the source, and does not apply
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
