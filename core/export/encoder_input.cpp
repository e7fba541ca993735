#include "core/export/encoder_input.hpp"

#include <span>

#include <opencv2/core.hpp>

#include "core/backends/cuda/services.hpp"
#include "core/image/mat.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

namespace blitlens {
namespace {

AVPixelFormat samples_format(const PixelFormat& pixel) {
  if (pixel.is_rgb()) {
    return AV_PIX_FMT_RGBA;
  }
  return pixel == nv12 ? AV_PIX_FMT_NV12 : AV_PIX_FMT_YUV420P;
}

template <class Address>
AnyPicture planes_of(const AVFrame& frame, const PictureFormat& format) {
  Picture<Address> picture{format};
  for (int i = 0; i < format.pixel.plane_count(); ++i) {
    picture.planes.at(i).start = Address{std::span(frame.data)[i]};
    picture.planes.at(i).pitch = std::span(frame.linesize)[i];
  }
  return picture;
}

std::vector<cv::Mat> mats_of(const HostPicture& picture) {
  std::vector<cv::Mat> mats;
  mats.reserve(max_planes);
  for (int i = 0; i < picture.format.pixel.plane_count(); ++i) {
    mats.push_back(as_mat(picture, i));
  }
  return mats;
}

/// Copies 4:2:0 samples unchanged, interleaving or separating U and V to suit the target, and pads
/// them to the target's size by repeating the edge.
void rearrange(const HostPicture& source, const HostPicture& target) {
  const std::vector<cv::Mat> from = mats_of(source);
  const std::vector<cv::Mat> whole = mats_of(target);
  std::vector<cv::Mat> to = mats_of(target.region({.size = source.format.size}));
  from[0].copyTo(to[0]);
  constexpr std::array u_and_v{0, 0, 1, 1};
  cv::mixChannels(&from[1], from.size() - 1, &to[1], to.size() - 1, u_and_v.data(), 2);
  for (std::size_t i = 0; source.format.size != target.format.size && i < to.size(); ++i) {
    cv::copyMakeBorder(to[i], whole[i], 0, whole[i].rows - to[i].rows, 0,
                       whole[i].cols - to[i].cols, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  }
}

}  // namespace

std::shared_ptr<FramePool> make_pinned_pool(Processor& processor) {
  auto pool = std::make_shared<FramePool>();
  if (PinnedAllocatorFactory* pinned = processor.backend().pinned_allocator) {
    pool->use(pinned(processor.backends()));
  }
  return pool;
}

EncoderInput::EncoderInput(Processor& processor, const StreamShape& shape, Memory memory)
    : processor_(&processor), shape_(shape) {
  if (memory != Memory::cuda) {
    pool_ = make_pinned_pool(processor);
    return;
  }
  device_ = cuda::share_with_ffmpeg(processor.backends());
  device_frames_.reset(ffmpeg::allocated(av_hwframe_ctx_alloc(device_.get())));
  auto& frames = *reinterpret_cast<AVHWFramesContext*>(device_frames_->data);
  frames.format = AV_PIX_FMT_CUDA;
  frames.sw_format = samples_format(shape.format.pixel);
  frames.width = shape.format.size.width;
  frames.height = shape.format.size.height;
  ffmpeg::check(av_hwframe_ctx_init(device_frames_.get()), "cannot make frames on the GPU");
}

AVPixelFormat EncoderInput::pixel_format() const {
  return device_frames_ ? AV_PIX_FMT_CUDA : samples_format(shape_.format.pixel);
}

ffmpeg::FramePtr EncoderInput::make_frame(const Frame& frame) {
  ffmpeg::FramePtr made = allocate();
  const AnyPicture target = device_frames_ ? planes_of<CudaAddress>(*made, shape_.format)
                                           : planes_of<HostAddress>(*made, shape_.format);
  if (!processor_->is_filtered() && shape_.takes_samples_of(frame)) {
    copy_samples(frame.picture, target);
  } else {
    processor_->render(frame, {shape_.turn_for(frame), shape_.size, target});
  }
  return made;
}

ffmpeg::FramePtr EncoderInput::allocate() const {
  ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  if (device_frames_) {
    ffmpeg::check(av_hwframe_get_buffer(device_frames_.get(), frame.get(), 0),
                  "the GPU has no room for a frame");
    return frame;
  }
  frame->format = pixel_format();
  frame->width = shape_.format.size.width;
  frame->height = shape_.format.size.height;
  ffmpeg::check(av_frame_get_buffer(frame.get(), 0), "the picture is too large");
  pool_->relocate(*frame);
  return frame;
}

void EncoderInput::copy_samples(const AnyPicture& source, const AnyPicture& target) {
  const auto* host_source = std::get_if<HostPicture>(&source);
  const auto* host_target = std::get_if<HostPicture>(&target);
  const PictureFormat& from = format_of(source);
  const PictureFormat& to = format_of(target);
  Backends& backends = processor_->backends();
  if ((host_source == nullptr || host_target == nullptr) && from.pixel == to.pixel &&
      from.size == to.size) {
    cuda::copy(backends, source, target);
    return;
  }

  const auto staged = [this](std::size_t index, const PictureFormat& format) {
    staging_.at(index).resize(format.bytes());
    return HostPicture::packed(format, staging_.at(index).data());
  };
  const HostPicture before = host_source != nullptr ? *host_source : staged(0, from);
  const HostPicture after = host_target != nullptr ? *host_target : staged(1, to);
  if (host_source == nullptr) {
    cuda::copy(backends, source, before);
  }
  rearrange(before, after);
  if (host_target == nullptr) {
    cuda::copy(backends, after, target);
  }
}

}  // namespace blitlens
