#pragma once

#include <memory>
#include <string_view>

#include "core/opencl/device.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::opencl {

/// From the start of the first command added to the end of the last, by their profiling events.
class EventSpan final : public GpuSpan {
 public:
  void add(const cl::Event& command);

  void begin() override;
  void end() override {}
  bool is_ready() override;
  std::optional<Duration> elapsed() override;

 private:
  cl::Event first_;
  cl::Event last_;
};

/// An in-order queue whose commands are timed.
class Queue {
 public:
  explicit Queue(const Device& device);

  const cl::CommandQueue& get() const { return queue_; }

  /// Calls `command(queue, event)`, which makes one enqueue call and returns its status.
  void enqueue(std::string_view call, const auto& command) {
    cl::Event event;
    check(command(queue_, &event), call);
    if (timing_ != nullptr) {
      timing_->add(event);
    }
    latest_ = std::move(event);
  }

  /// Runs `work` as a stage that spans the commands that it enqueues here.
  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    const std::shared_ptr<EventSpan> span = spans_.take();
    timing_ = span.get();
    recorder.time(stage, span, work);
    timing_ = nullptr;
  }

  /// Holds back later commands until all that `other` has now is done. Returns at once.
  void follow(const Queue& other) const;
  void finish() const;

 private:
  cl::CommandQueue queue_;
  cl::Event latest_;
  SpanPool<EventSpan> spans_;
  EventSpan* timing_ = nullptr;
};

}  // namespace blitlens::opencl
