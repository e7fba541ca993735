#pragma once

#include <memory>
#include <optional>

#include "blitlens/video.hpp"
#include "core/api/block_pool.hpp"
#include "core/process/processor.hpp"

// These make the caller's own copy of a decoded frame, for VideoReader. `image` gives RGBA, BGR or
// grey, by OpenCV's type.
namespace blitlens::api {

/// Into new Mats. The frame must have been decoded in software.
class HostOutput {
 public:
  cv::Mat image(const Frame& frame, int type, cudaStream_t unused = nullptr);
  YuvPlanes<cv::Mat> planes(const Frame& frame, cudaStream_t unused = nullptr);

 private:
  Processor converter_;
};

/// Into device memory, in order on the stream. NVDEC has too few surfaces to give its own away.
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
