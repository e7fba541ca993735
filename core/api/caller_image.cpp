#include "core/api/caller_image.hpp"

#include <bit>
#include <utility>

#include "core/api/opencl_handles.hpp"
#include "core/api/pictures.hpp"
#include "core/backends/opencl/runtime/plane_copy.hpp"

namespace blitlens::api {

CallerImage CallerImage::of(const Surface<cv::Mat>& surface, ChannelOrder four_channels) {
  return {.frame = {picture_of(surface, four_channels)}};
}

CallerImage CallerImage::of(const Surface<cuda::View>& surface, cudaStream_t stream,
                            ChannelOrder four_channels) {
  return {.frame = {picture_of(surface, four_channels)},
          .cuda_context = current_cuda_context(),
          .cuda_stream = stream};
}

CallerImage CallerImage::of(const Surface<opencl::View>& surface, cl_command_queue queue,
                            ChannelOrder four_channels) {
  return {.frame = {picture_of(surface, four_channels, queue)},
          .opencl_device = std::make_shared<opencl::Device>(checked_queue(queue)),
          .opencl_queue = queue};
}

void CallerImage::wait() {
  if (cuda_stream) {
    cuda_waiter (*cuda_stream)();
    cuda_stream.reset();
  }
  if (opencl_queue != nullptr) {
    opencl::Queue(checked_queue(opencl_queue)).synchronize();
    opencl_queue = nullptr;
  }
}

CallerImage ImageCopier::copy(CallerImage image) {
  Frame& frame = image.frame;
  const PictureFormat format = frame.format();
  const std::size_t bytes = format.bytes();
  std::shared_ptr<void> block;
  if (const auto* on_cuda = std::get_if<CudaPicture>(&frame.picture)) {
    block = on_cuda_.take(bytes, image.cuda_context.id, [&] { return allocate_on_cuda(bytes); });
    const auto target = CudaPicture::packed(format, {static_cast<std::uint8_t*>(block.get())});
    cuda_copy_planes(*on_cuda, target, image.cuda_stream.value_or(nullptr));
    frame.picture = target;
  } else if (const auto* on_opencl = std::get_if<OpenClPicture>(&frame.picture)) {
    const opencl::Device& device = *image.opencl_device;
    block = on_opencl_.take(bytes, std::bit_cast<std::uintptr_t>(device.context()()),
                            [&] { return std::make_shared<opencl::DeviceMemory>(device, bytes); });
    const auto target =
        OpenClPicture::packed(format, static_cast<opencl::DeviceMemory*>(block.get())->start());
    opencl::Queue queue(checked_queue(image.opencl_queue));
    opencl::copy_picture(*on_opencl, target, queue);
    frame.picture = target;
  } else {
    block = on_host_.take(
        bytes, 0, [&] { return std::shared_ptr<void>(cv::fastMalloc(bytes), cv::fastFree); });
    const auto target = HostPicture::packed(format, static_cast<HostAddress>(block.get()));
    copy_planes(std::get<HostPicture>(frame.picture), target);
    frame.picture = target;
  }
  frame.owner = std::move(block);
  return image;
}

}  // namespace blitlens::api
