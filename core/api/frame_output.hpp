#pragma once

#include <memory>
#include <optional>

#include "blitlens/video.hpp"
#include "core/api/block_pool.hpp"
#include "core/process/processor.hpp"

// These classes copy a decoded frame into memory that VideoReader's caller owns. `image` gives
// RGBA, BGR or grey according to the OpenCV type, and `planes` gives NV12 or P010.
namespace blitlens::api {

/// Copies frames into new Mats. The frames must have been decoded in software.
class HostOutput {
 public:
  cv::Mat image(const Frame& frame, int type, cudaStream_t unused = nullptr);
  YuvPlanes<cv::Mat> planes(const Frame& frame, cudaStream_t unused = nullptr);

 private:
  Processor converter_;
};

/// Copies frames into device memory, in stream order. The copy is needed because NVDEC has too few
/// surfaces to let the caller keep them.
class DeviceOutput {
 public:
  DeviceOutput();

  cuda::View image(const Frame& frame, int type, cudaStream_t stream);
  cuda::Planes planes(const Frame& frame, cudaStream_t stream);

 private:
  cuda::View allocate(cv::Size size, int type);
  void hold_until_read(const Frame& frame, cudaStream_t stream);

  HostOutput on_host_;
  BlockPool pool_;
  std::unique_ptr<Processor> converter_;
  std::optional<PendingCopy> reading_surface_;
};

}  // namespace blitlens::api
