#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/backends/common/backends.hpp"
#include "core/backends/common/device_lut_cache.hpp"
#include "core/backends/common/backend.hpp"
#include "core/backends/opencl/backend.hpp"
#include "core/backends/opencv/converter.hpp"
#include "core/backends/opencv/stream.hpp"
#include "core/filters/operations.hpp"
#include "core/image/format.hpp"

namespace blitlens::opencv {

/// Filters as stock cv:: calls on UMats, on the device that the OpenCL strategies use. Each is the
/// fastest that gives the right pixels, and no temporary is allocated twice. Calls return before
/// the device has finished. A target has its size already.
class Backend : Immovable {
 public:
  static constexpr Memory memory = Memory::opencl;
  using Source = UMatPicture;
  using Rgba = cv::UMat;
  using Target = cv::UMat;
  using Stream = opencv::Stream;

  class HistogramPass {
   public:
    explicit HistogramPass(const Backend& /*backend*/) {}

    void count(const cv::UMat& before, const cv::UMat& after, const cv::UMat& target, Stream& stream);
    void fetch(Stream& stream, Recorder& recorder);
    const Histogram& histogram() const { return histogram_; }

   private:
    cv::UMat change_;
    cv::UMat channel_;
    std::array<cv::UMat, 6> counts_;  // R, G and B, and then the change in each
    Histogram histogram_;
  };

  explicit Backend(Backends& backends);

  /// OpenCV's context belongs to the thread, so call this before a frame's other calls.
  void bind() const { context_.bind(); }

  void convert(const UMatPicture& source, const PointOpArgs<Rgba>& point_args,
               const cv::UMat& target, Stream& stream);
  void apply(const PointOpArgs<Rgba>& point_args, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  static void apply(const ops::Gaussian& gaussian, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  static void apply(const ops::Box& box, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  static void apply(const ops::Sharpen& sharpen, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  void apply(const ops::Sobel& sobel, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  static void apply(const ops::Median& median, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  void apply(const ops::Bilateral& bilateral, const cv::UMat& source, const cv::UMat& target, Stream& stream);
  static void apply(const ops::Morphology& morphology, const cv::UMat& source,
                    const cv::UMat& target, Stream& stream);
  /// OpenCV has no call for it, so this is our OpenCL kernel on OpenCV's queue and buffers.
  void apply(const ops::StencilKernel& stencil, const cv::UMat& source, const cv::UMat& target, Stream& stream);

  const cv::UMat& scratch(std::size_t index, Size size);

  Stream& stream() { return stream_; }
  void drain() const { stream_.get().finish(); }

 private:
  /// One step's mixing.
  void mix(const kernels::ColourStep& step, const PointOpArgs<Rgba>& point_args,
           const cv::UMat& source, const cv::UMat& target);

  // OpenCV keeps a context until its thread ends or binds another, so it gets one without GL.
  opencl::Device device_;
  cv::ocl::OpenCLExecutionContext context_;
  Stream stream_;

  std::optional<opencl::Backend> for_stencils_;
  Converter converter_;
  std::array<cv::UMat, scratch_images> scratch_;
  cv::UMat across_;
  cv::UMat down_;
  cv::UMat luma_;
  cv::UMat grey_;
  cv::UMat colours_;
  cv::UMat smoothed_;
  cv::UMat converted_;
  cv::UMat mixed_;
  std::array<cv::UMat, 2> stepped_;
  DeviceLutCache<std::vector<cv::UMat>> tables_;  // one for each step
};

}  // namespace blitlens::opencv
