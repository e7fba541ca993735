#pragma once

#include <utility>

#include <opencv2/core.hpp>

#include "core/backends/opencl/runtime/queue.hpp"

namespace blitlens::opencv {

/// The OpenCL queue on which OpenCV runs this thread's calls.
class Stream {
 public:
  explicit Stream(cl::CommandQueue queue) : queue_(std::move(queue)) {}

  const cl::CommandQueue& get() const { return queue_; }

  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    try {
      recorder.time(stage, spans_.take(queue_), work);
    } catch (const cv::Exception& error) {
      throw Error("OpenCV's {}: {}", error.func, error.err);
    }
  }
  void synchronize() const { opencl::Queue(queue_).synchronize(); }

 private:
  /// OpenCV does not expose its commands' events, so this times them between two markers.
  class MarkerSpan final : public opencl::EventSpan {
   public:
    explicit MarkerSpan(cl::CommandQueue queue) : queue_(std::move(queue)) {}

    void begin() override {
      EventSpan::begin();
      end();
    }
    void end() override {
      cl::Event marker;
      opencl::check(queue_.enqueueMarkerWithWaitList(nullptr, &marker),
                    "clEnqueueMarkerWithWaitList");
      add(marker);
    }

   private:
    cl::CommandQueue queue_;
  };

  cl::CommandQueue queue_;
  SpanPool<MarkerSpan> spans_;
};

}  // namespace blitlens::opencv
