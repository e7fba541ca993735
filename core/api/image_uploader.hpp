#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "blitlens/cuda.hpp"
#include "blitlens/opencl.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::api {

/// Brings a caller's images, without their padding, into a GL buffer. It keeps the buffer and its
/// registration for as long as they are alike. One GL context is current for all its life.
class ImageUploader : Immovable {
 public:
  /// The contexts that share objects with the current one, as GLX or EGL knows them.
  using ShareGroup = std::function<std::vector<const void*>()>;

  explicit ImageUploader(ShareGroup share_group);
  ~ImageUploader();

  const gl::DeviceBuffer& upload(const cv::Mat& image, Recorder& recorder);
  const gl::DeviceBuffer& upload(const cuda::View& image, cudaStream_t stream, Recorder& recorder);
  const gl::DeviceBuffer& upload(const opencl::View& image, cl_command_queue queue,
                                 Recorder& recorder);

  /// Of the last image. Empty if it stayed on the GPU.
  const std::string& why_through_host() const;

 private:
  struct Route;

  /// True if that took a new one, which has no way in yet. `place` tells devices apart.
  bool take_route(Memory from, std::uintptr_t place, std::size_t bytes);
  const gl::DeviceBuffer& from_host(const cv::Mat& image, Recorder& recorder);
  const gl::DeviceBuffer& through_host(const auto& image, auto queue, Recorder& recorder);

  ShareGroup share_group_;
  std::unique_ptr<Route> route_;
};

}  // namespace blitlens::api
