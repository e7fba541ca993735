#pragma once

#include <memory>
#include <string_view>

#include "core/backends/common/device_fence.hpp"
#include "core/backends/common/kernel_monitor.hpp"
#include "core/backends/opencl/runtime/device.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::opencl {

/// Times a series of commands by their profiling events, from the start of the first to the end of
/// the last.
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
  /// Wraps and retains a caller's in-order queue.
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

  /// Calls `work`, and times the commands that it enqueues on this queue as one stage.
  void time(const Stage& stage, Recorder& recorder, const auto& work) {
    const std::shared_ptr<EventSpan> span = recorder.is_timing() ? spans_.take() : nullptr;
    timing_ = span;
    recorder.time(stage, span, work);
    timing_.reset();
  }

  /// Submits the enqueued commands to the device, and returns the last command's event.
  const cl::Event& flush() const;
  /// Makes later commands wait for everything enqueued on `other` so far. Does not block.
  void wait_for(const Queue& other) const;
  void synchronize() const;

 private:
  cl::CommandQueue queue_;
  cl::Event latest_;
  SpanPool<EventSpan> spans_;
  // The span being recorded; shared, so that the pool does not reuse a span left here by an
  // exception.
  std::shared_ptr<EventSpan> timing_;
};

/// A fence after all the commands that were on a queue when `set` was last called.
class QueueFence final : public DeviceFence {
 public:
  void set(const Queue& queue) { event_ = queue.flush(); }
  bool is_signalled() const override;
  void wait() const override;

 private:
  cl::Event event_;
};

class QueueRun final : public KernelRun {
 public:
  /// `kernel` is the launch's event, or empty to treat the kernel as already started. `end` is the
  /// event of a later command, which marks the end of the run.
  QueueRun(cl::Event kernel, cl::Event end) : kernel_(std::move(kernel)), end_(std::move(end)) {}

  bool is_over() const override;
  bool has_begun() const override;

 private:
  cl::Event kernel_;
  cl::Event end_;
};

}  // namespace blitlens::opencl
