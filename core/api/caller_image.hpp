#pragma once

#include <memory>
#include <optional>

#include "blitlens/opencl.hpp"
#include "blitlens/surface.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/backends/common/device_choice.hpp"
#include "core/base/block_pool.hpp"
#include "core/image/frame.hpp"

namespace blitlens::api {

/// A caller's image as a Frame, with its CUDA or OpenCL context and the stream or queue that may
/// still be writing it.
struct CallerImage {
  // The results refer to the caller's memory, and do not keep it alive. `four_channels` is the
  // default channel order of a four-channel image; see picture_of.
  static CallerImage of(const Surface<cv::Mat>& surface,
                        ChannelOrder four_channels = ChannelOrder::bgr);
  static CallerImage of(const Surface<cuda::View>& surface, cudaStream_t stream,
                        ChannelOrder four_channels = ChannelOrder::bgr);
  static CallerImage of(const Surface<opencl::View>& surface, cl_command_queue queue,
                        ChannelOrder four_channels = ChannelOrder::bgr);

  /// Blocks until the pixels are complete. The image then no longer depends on the stream or queue.
  void wait();

  Frame frame;
  CudaContext cuda_context;
  std::optional<cudaStream_t> cuda_stream;  ///< empty once the pixels are known to be complete
  std::shared_ptr<const opencl::Device> opencl_device;
  cl_command_queue opencl_queue = nullptr;  ///< null once the pixels are known to be complete
};

/// Whether a UMat has no OpenCL buffer, as when OpenCV had no OpenCL device when it was made.
inline bool lacks_device_buffer(const cv::UMat& image) {
  return image.empty() || image.u->handle == nullptr;
}

/// Calls `use` with a UMat wrapped as a CallerImage. The image is on OpenCV's queue, or on the
/// host.
auto with_image_of(const cv::UMat& image, std::optional<ChannelOrder> order, const auto& use) {
  if (lacks_device_buffer(image)) {
    const cv::Mat on_host = image.getMat(cv::ACCESS_READ);
    return use(CallerImage::of({on_host, order}));
  }
  return use(CallerImage::of(Surface<opencl::View>(image, order), opencl::opencv_queue()));
}

/// Makes copies of callers' images, in the same kind of memory and in the same context. Any thread
/// may use it.
class ImageCopier {
 public:
  /// Returns a copy that owns its memory. For a device image, the copy is only queued on the
  /// image's stream or queue.
  CallerImage copy(CallerImage image);

 private:
  BlockPool on_host_;
  BlockPool on_cuda_;
  BlockPool on_opencl_;
};

}  // namespace blitlens::api
