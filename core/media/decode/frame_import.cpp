#include "core/media/decode/frame_import.hpp"

#include <span>
#include <utility>

#include "core/media/decode/frame_pool.hpp"
#include "core/media/decode/tags.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

namespace blitlens::ffmpeg {
namespace {

PixelFormat readable(AVPixelFormat format) {
  const std::optional<PixelFormat> pixel = pixel_format_of(format);
  if (!pixel) {
    throw Error("no backend reads the pixel format {}", av_get_pix_fmt_name(format));
  }
  return *pixel;
}

/// Describes the frame's pixels. Each plane has its own address: an NVDEC surface is taller than
/// its picture, so chroma does not follow the last luma row. The top and left crop is applied here,
/// because FFmpeg cannot apply it to a surface.
template <class Address>
Picture<Address> picture_of(const AVFrame& frame, const PixelFormat& pixel) {
  Picture<Address> whole{{pixel, {frame.width, frame.height}, colour_of(frame)}};
  for (int plane = 0; plane < pixel.plane_count(); ++plane) {
    whole.planes.at(plane) = {Address{std::span(frame.data)[plane]},
                              static_cast<std::size_t>(std::span(frame.linesize)[plane])};
  }
  const auto left = static_cast<int>(frame.crop_left);
  const auto top = static_cast<int>(frame.crop_top);
  return whole.region({left, top, {frame.width - left, frame.height - top}});
}

}  // namespace

Frame import_host_frame(FramePtr frame) {
  const auto picture =
      picture_of<HostAddress>(*frame, readable(static_cast<AVPixelFormat>(frame->format)));
  const std::optional<Memory> pinned_for = FramePool::device_of(*frame);
  return {.picture = picture, .owner = std::move(frame), .pinned_for = pinned_for};
}

Frame import_nvdec_frame(FramePtr frame, AVPixelFormat coded_format,
                         std::shared_ptr<const NvdecDevice> device) {
  const auto* surfaces = reinterpret_cast<const AVHWFramesContext*>(frame->hw_frames_ctx->data);
  PixelFormat pixel = readable(surfaces->sw_format);
  if (const int depth = av_pix_fmt_desc_get(coded_format)->comp[0].depth;
      pixel.sample_bytes() == 2 && depth > 8) {
    pixel.depth = depth;  // NVDEC reports 16 bits for 12-bit video and for 10-bit 4:4:4
    pixel.shift = 16 - depth;
  }
  const auto picture = picture_of<CudaAddress>(*frame, pixel);

  struct Owner {
    std::shared_ptr<const NvdecDevice> device;
    FramePtr frame;
  };
  return {.picture = picture,
          .owner = std::make_shared<Owner>(Owner{std::move(device), std::move(frame)})};
}

void attach_alpha(Frame& frame, const Frame& alpha) {
  auto& picture = std::get<HostPicture>(frame.picture);
  PixelFormat& pixel = picture.format.pixel;
  if (alpha.format().size != picture.format.size || alpha.format().pixel.depth != pixel.depth ||
      alpha.format().pixel.is_packed() || pixel.is_packed() ||
      pixel.layout == Layout::semi_planar) {
    throw Error("an alpha track of another size or depth than the colours is not supported");
  }
  if (pixel.layout == Layout::grey) {
    pixel.layout = Layout::gbr;
    picture.planes[1] = picture.planes[2] = picture.planes[0];
  }
  pixel.has_alpha_plane = true;
  picture.planes[alpha_plane] = std::get<HostPicture>(alpha.picture).planes[0];
  frame.owner = std::make_shared<std::array<std::shared_ptr<const void>, 2>>(
      std::array{frame.owner, alpha.owner});
  if (frame.pinned_for != alpha.pinned_for) {
    frame.pinned_for.reset();
  }
}

}  // namespace blitlens::ffmpeg
