#pragma once

#include <array>
#include <cstddef>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/backend/backends.hpp"
#include "core/backend/passes.hpp"
#include "core/filters/operations.hpp"
#include "core/image/format.hpp"
#include "core/opencl/queue.hpp"
#include "core/opencv/converter.hpp"

namespace blitlens::opencv {

/// Filters as stock cv:: calls on UMats, on the device that the OpenCL strategies use. Each is the
/// fastest that gives the right pixels, and no temporary is allocated twice. Calls return before
/// the device has finished. A target has its size already.
class Backend : Immovable {
 public:
  static constexpr Memory memory = Memory::opencl;

  class Counter {
   public:
    explicit Counter(Backend& backend) : backend_(&backend) {}

    void count(const cv::UMat& before, const cv::UMat& after, const cv::UMat& target);
    void fetch(Recorder& recorder);
    const Histogram& histogram() const { return histogram_; }

   private:
    Backend* backend_;
    cv::UMat change_;
    cv::UMat channel_;
    std::array<cv::UMat, 6> counts_;  // R, G and B, and then the change in each
    Histogram histogram_;
  };

  explicit Backend(Backends& backends);

  /// OpenCV's context belongs to the thread, so call this before a frame's other calls.
  void bind() const { context_.bind(); }

  void convert(const UMatPicture& source, const cv::UMat& target) {
    converter_.convert(source, target);
  }
  static void apply(const ops::Gaussian& gaussian, const cv::UMat& source, const cv::UMat& target);
  void apply(const ops::Sobel& sobel, const cv::UMat& source, const cv::UMat& target);
  void apply(const ops::Grayscale& grayscale, const cv::UMat& source, const cv::UMat& target);
  static void apply(const ops::Invert& invert, const cv::UMat& source, const cv::UMat& target);

  const cv::UMat& scratch(std::size_t index, Size size);

  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    try {
      recorder.time(stage, spans_.take(queue_), work);
    } catch (const cv::Exception& error) {
      throw Error("OpenCV's {}: {}", error.func, error.err);
    }
  }
  void drain() const { queue_.finish(); }

 private:
  /// OpenCV keeps its commands' events to itself, so this puts markers around them.
  class MarkerSpan final : public opencl::EventSpan {
   public:
    explicit MarkerSpan(cl::CommandQueue queue) : queue_(std::move(queue)) {}

    void begin() override;
    void end() override;

   private:
    cl::CommandQueue queue_;
  };

  cv::ocl::OpenCLExecutionContext context_;
  cl::CommandQueue queue_;
  SpanPool<MarkerSpan> spans_;

  Converter converter_;
  std::array<cv::UMat, scratch_images> scratch_;
  cv::UMat across_;
  cv::UMat down_;
  cv::UMat luma_;
};

}  // namespace blitlens::opencv
