#pragma once

#include <array>
#include <cstddef>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/backend/backends.hpp"
#include "core/filters/operations.hpp"
#include "core/image/format.hpp"
#include "core/opencl/queue.hpp"

namespace blitlens::opencv {

struct UMatPicture {
  PictureFormat format;
  std::array<cv::UMat, max_planes> planes;
};

/// Filters as stock cv:: calls on UMats, on the device that the OpenCL strategies use. Each is the
/// fastest that gives the right pixels, and no temporary is allocated twice. Calls return before
/// the device has finished. A target has its size already.
class Backend : Immovable {
 public:
  static constexpr Memory memory = Memory::opencl;

  explicit Backend(Backends& backends);

  /// OpenCV's context belongs to the thread, so call this before a frame's other calls.
  void bind() const { context_.bind(); }

  void convert(const UMatPicture& source, const cv::UMat& target);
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

  /// One of U and V, from as stored to one float per pixel.
  struct Chroma {
    cv::UMat stored;
    cv::UMat bordered;
    cv::UMat floats;
    cv::UMat full;
  };

  void upsample_chroma(const UMatPicture& source);

  cv::ocl::OpenCLExecutionContext context_;
  cl::CommandQueue queue_;
  SpanPool<MarkerSpan> spans_;

  std::array<cv::UMat, 2> scratch_;
  std::array<Chroma, 2> chroma_;
  std::vector<cv::UMat> rgba_{4};
  cv::UMat green_from_chroma_;
  cv::UMat across_;
  cv::UMat down_;
  cv::UMat luma_;
};

}  // namespace blitlens::opencv
