#include "core/api/frame_output.hpp"

#include <functional>
#include <vector>

#include "core/api/cuda_calls.hpp"
#include "core/api/filter_run.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"

namespace blitlens::api {
namespace {

/// A VideoFrame's four channels are RGBA.
constexpr ChannelOrder frames_order = ChannelOrder::rgb;

bool is_420(const PixelFormat& pixel) {
  return (pixel.layout == Layout::planar || pixel.layout == Layout::semi_planar) &&
         pixel.subsampling == Size{2, 2};
}

/// Makes the NV12 or P010 planes that will hold a picture of this format. Each comes from
/// `allocate(size, type)`.
auto planes_for(const PictureFormat& source, const auto& allocate) {
  ColourTags tags = tags_of(source.colour);
  if (!is_420(source.pixel)) {
    tags.siting = Siting::left;
  }
  if (source.pixel.is_rgb()) {
    tags.matrix = assumed_matrix(source.size);
    tags.range = Range::limited;
  }
  const int depth = is_420(source.pixel) && source.pixel.depth > 8 ? CV_16U : CV_8U;
  const Size pairs = PictureFormat{nv12, source.size}.chroma_size();
  return YuvPlanes(allocate(cv_size(source.size), CV_MAKETYPE(depth, 1)),
                   allocate(cv_size(pairs), CV_MAKETYPE(depth, 2)), tags);
}

/// Repacks 4:2:0 samples as NV12 or P010: interleaves U and V, and shifts samples of more than 8
/// bits into the high bits.
void interleave(const HostPicture& source, const YuvPlanes<cv::Mat>& target) {
  const PixelFormat& pixel = source.format.pixel;
  const double to_high_bits = 1 << ((8 * pixel.sample_bytes()) - pixel.depth - pixel.shift);
  as_mat(source, 0).convertTo(target.y(), -1, to_high_bits);
  if (pixel.layout == Layout::planar) {
    cv::merge(std::vector{as_mat(source, 1), as_mat(source, 2)}, target.uv());
  }
  (pixel.layout == Layout::planar ? target.uv() : as_mat(source, 1))
      .convertTo(target.uv(), -1, to_high_bits);
}

}  // namespace

cv::Mat HostOutput::image(const Frame& frame, int type, cudaStream_t /*unused*/) {
  cv::Mat target(cv_size(frame.format().size), type);
  if (type == CV_8UC4) {
    mark_as_rgba(target);
  }
  enqueue(converter_, frame.picture, picture_of(target, frames_order), nullptr);
  return target;
}

YuvPlanes<cv::Mat> HostOutput::planes(const Frame& frame, cudaStream_t /*unused*/) {
  YuvPlanes target =
      planes_for(frame.format(), [](cv::Size size, int type) { return cv::Mat(size, type); });
  if (is_420(frame.format().pixel)) {
    interleave(std::get<HostPicture>(frame.picture), target);
  } else {
    enqueue(converter_, frame.picture, picture_of(target, frames_order), nullptr);
  }
  return target;
}

DeviceOutput::DeviceOutput() : converter_(make_callers_processor()) {
  converter_->configure(backend_for(Memory::cuda), FilterChain());
}

cuda::View DeviceOutput::image(const Frame& frame, int type, cudaStream_t stream) {
  cuda::View target = allocate(cv_size(frame.format().size), type);
  if (is_on_host(frame.memory())) {
    cuda::copy(on_host_.image(frame, type), target, stream).wait();
  } else {
    enqueue(*converter_, frame.picture, picture_of(target, frames_order), stream);
    hold_until_read(frame, stream);
  }
  return target;
}

cuda::Planes DeviceOutput::planes(const Frame& frame, cudaStream_t stream) {
  cuda::Planes target = planes_for(frame.format(), std::bind_front(&DeviceOutput::allocate, this));
  if (is_on_host(frame.memory())) {
    const YuvPlanes<cv::Mat> source = on_host_.planes(frame);
    cuda::copy(source.y(), target.y(), stream).wait();
    cuda::copy(source.uv(), target.uv(), stream).wait();
    return target;
  }
  const CudaPicture picture = picture_of(target, frames_order);
  if (is_420(frame.format().pixel)) {
    cuda_copy_planes(std::get<CudaPicture>(frame.picture), picture, stream);
  } else {
    enqueue(*converter_, frame.picture, picture, stream);
  }
  hold_until_read(frame, stream);
  return target;
}

cuda::View DeviceOutput::allocate(cv::Size size, int type) {
  const std::size_t pitch = cuda_pitch(size, type);
  const std::size_t bytes = pitch * size.height;
  const std::shared_ptr<void> block = pool_.take(bytes, 0, [&] { return allocate_on_cuda(bytes); });
  return {block.get(), size, type, pitch, type == CV_8UC4 ? marked_as_rgba(block) : block};
}

/// Keeps NVDEC's surface until the stream has read it.
void DeviceOutput::hold_until_read(const Frame& frame, cudaStream_t stream) {
  reading_surface_ = PendingCopy([frame, wait = cuda_waiter(stream)] { wait(); });
}

}  // namespace blitlens::api
