#pragma once

#include <memory>
#include <string_view>

#include "core/backends/common/device_fence.hpp"
#include "core/backends/common/kernel_monitor.hpp"
#include "core/backends/opencl/runtime/device.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::opencl {

/// From the start of the first command added to the end of the last, by their profiling events.
class EventSpan : public GpuSpan {
 public:
  void add(const cl::Event& command);

  void begin() override;
  void end() override {}
  bool is_ready() override;
  std::optional<Duration> elapsed() override;
  std::optional<Clock::time_point> started() override;

 private:
  cl::Event first_;
  cl::Event last_;
  Clock::time_point begun_at_;
};

/// An in-order queue whose commands are timed.
class Queue {
 public:
  explicit Queue(const Device& device);
  /// Stands for a caller's in-order queue, and retains it.
  explicit Queue(cl::CommandQueue borrowed) : queue_(std::move(borrowed)) {}

  const cl::CommandQueue& get() const { return queue_; }

  /// Calls `command(queue, event)`, which makes one enqueue call and returns its status.
  void enqueue(const DeviceCall& call, const auto& command) {
    cl::Event event;
    check(command(queue_, &event), call);
    if (timing_ != nullptr) {
      timing_->add(event);
    }
    latest_ = std::move(event);
  }

  /// Runs `work` as a stage that spans the commands that it enqueues here.
  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    const std::shared_ptr<EventSpan> span = recorder.is_timing() ? spans_.take() : nullptr;
    timing_ = span;
    recorder.time(stage, span, work);
    timing_.reset();
  }

  /// Sends what has been enqueued to the device, and gives the event of the last of it.
  const cl::Event& flush() const;
  /// Holds back later commands until all that `other` has now is done. Returns at once.
  void follow(const Queue& other) const;
  void synchronize() const;

 private:
  cl::CommandQueue queue_;
  cl::Event latest_;
  SpanPool<EventSpan> spans_;
  std::shared_ptr<EventSpan> timing_;  // shared, so that one left by a failure is not reused
};

/// The end of what a queue held when `set` was last called.
class QueueFence final : public DeviceFence {
 public:
  void set(const Queue& queue) { event_ = queue.flush(); }
  bool is_passed() const override;
  void wait() const override;

 private:
  cl::Event event_;
};

class QueueRun final : public KernelRun {
 public:
  /// `kernel` is its own event, or empty to take it as begun. `end` is that of a later command.
  QueueRun(cl::Event kernel, cl::Event end) : kernel_(std::move(kernel)), end_(std::move(end)) {}

  bool is_over() const override;
  bool has_begun() const override;

 private:
  cl::Event kernel_;
  cl::Event end_;
};

}  // namespace blitlens::opencl
