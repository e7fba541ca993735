#pragma once

#include <memory>
#include <optional>

#include "blitlens/cuda_streams.hpp"
#include "blitlens/video.hpp"
#include "core/base/block_pool.hpp"
#include "core/process/processor.hpp"

// Copies a decoded frame into memory that VideoReader's caller owns: an image of RGBA, BGR or grey,
// or the planes of NV12 or P010.
namespace blitlens::api {

/// The form in which the caller gets a frame.
struct OutputFormat {
  int type = CV_8UC4;  ///< OpenCV's type for the image, or for the Y plane
  int depth = 8;       ///< the significant bits of planes
  Colour colour;
  bool is_converted_to_srgb = false;  ///< by tone mapping, or from other primaries or a profile
};

// `type` is ReaderOptions::type.
bool asks_for_source_values(int type);
OutputFormat image_output_for(const PictureFormat& source, int type);
OutputFormat planes_output_for(const PictureFormat& source, int type);

/// Throws unless `target` is what a PlaceFrame must return for a frame of this size.
void check_frame_target(const Tensor& target, Size size, bool is_on_device);

/// Copies frames into Mats or tensors. The frames must have been decoded in software.
class HostOutput {
 public:
  cv::Mat image(const Frame& frame, const OutputFormat& format, cudaStream_t unused = nullptr);
  YuvPlanes<cv::Mat> planes(const Frame& frame, const OutputFormat& format,
                            cudaStream_t unused = nullptr);
  /// Writes grey, RGB or RGBA to a tensor of the format's type and the frame's stored size.
  void write(const Frame& frame, const OutputFormat& format, const Tensor& target,
             cudaStream_t unused = nullptr);

 private:
  Processor converter_;
  cv::Mat scratch_;
};

/// Copies frames into device memory, in stream order. The copy is needed because NVDEC has too few
/// surfaces to let the caller keep them.
class DeviceOutput {
 public:
  DeviceOutput();

  cuda::View image(const Frame& frame, const OutputFormat& format, cudaStream_t stream);
  cuda::Planes planes(const Frame& frame, const OutputFormat& format, cudaStream_t stream);
  void write(const Frame& frame, const OutputFormat& format, const Tensor& target,
             cudaStream_t stream);

 private:
  const cuda::View& scratch_for(cv::Size size, int type);
  void convert(const Frame& frame, const OutputFormat& format, const cuda::View& target,
               cudaStream_t stream);
  cuda::View allocate(cv::Size size, int type, const Colour* mark = nullptr);
  void hold_until_read(const Frame& frame, cudaStream_t stream);

  HostOutput on_host_;
  BlockPool pool_;
  std::unique_ptr<Processor> converter_;
  cv::Mat to_upload_;
  std::optional<cuda::View> scratch_;  // for targets that the converter cannot write
  std::optional<cuda::Fence> scratch_read_;
  std::optional<PendingCopy> reading_surface_;
};

}  // namespace blitlens::api
