#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/backend/backends.hpp"
#include "core/backend/passes.hpp"
#include "core/backend/residents.hpp"
#include "core/filters/operations.hpp"
#include "core/image/format.hpp"
#include "core/opencl/backend.hpp"
#include "core/opencv/converter.hpp"

namespace blitlens::opencv {

/// Filters as stock cv:: calls on UMats, on the device that the OpenCL strategies use. Each is the
/// fastest that gives the right pixels, and no temporary is allocated twice. Calls return before
/// the device has finished. A target has its size already.
class Backend : Immovable {
 public:
  static constexpr Memory memory = Memory::opencl;
  static constexpr bool runs_user_kernels = false;
  using Rgba = cv::UMat;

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

  void convert(const UMatPicture& source, const Recolouring<Rgba>& recolouring,
               const cv::UMat& target);
  void apply(const Recolouring<Rgba>& recolouring, const cv::UMat& source, const cv::UMat& target);
  static void apply(const ops::Gaussian& gaussian, const cv::UMat& source, const cv::UMat& target);
  static void apply(const ops::Box& box, const cv::UMat& source, const cv::UMat& target);
  static void apply(const ops::Sharpen& sharpen, const cv::UMat& source, const cv::UMat& target);
  void apply(const ops::Sobel& sobel, const cv::UMat& source, const cv::UMat& target);
  static void apply(const ops::Median& median, const cv::UMat& source, const cv::UMat& target);
  void apply(const ops::Bilateral& bilateral, const cv::UMat& source, const cv::UMat& target);
  static void apply(const ops::Morphology& morphology, const cv::UMat& source,
                    const cv::UMat& target);
  /// OpenCV has no call for it, so this is our OpenCL kernel on OpenCV's queue and buffers.
  void apply(const ops::Formula& formula, const cv::UMat& source, const cv::UMat& target);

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

  /// One step's mixing.
  void mix(const kernels::ColourStep& step, const Recolouring<Rgba>& recolouring,
           const cv::UMat& source, const cv::UMat& target);

  // OpenCV keeps a context until its thread ends or binds another, so it gets one without GL.
  opencl::Device device_;
  cv::ocl::OpenCLExecutionContext context_;
  cl::CommandQueue queue_;
  SpanPool<MarkerSpan> spans_;

  std::optional<opencl::Backend> for_formulas_;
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
  Residents<std::vector<cv::UMat>> tables_;  // one for each step
};

}  // namespace blitlens::opencv
