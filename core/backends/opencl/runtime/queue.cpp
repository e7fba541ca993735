#include "core/backends/opencl/runtime/queue.hpp"

#include <vector>

namespace blitlens::opencl {
namespace {

/// A command's execution status. The value decreases to CL_COMPLETE, and is negative if the command
/// or its device has failed. An empty event counts as complete.
cl_int status_of(const cl::Event& event) {
  cl_int status = CL_COMPLETE;
  if (event() == nullptr) {
    return status;
  }
  const cl_int failure = event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
  return failure != CL_SUCCESS ? failure : status;
}

bool is_over(const cl::Event& event) {
  return status_of(event) <= CL_COMPLETE;
}

std::optional<Duration> profile(const cl::Event& from, cl_profiling_info from_point,
                                const cl::Event& to, cl_profiling_info to_point) {
  cl_ulong from_ns = 0;
  cl_ulong to_ns = 0;
  if (from.getProfilingInfo(from_point, &from_ns) != CL_SUCCESS ||
      to.getProfilingInfo(to_point, &to_ns) != CL_SUCCESS || from_ns == 0 || to_ns < from_ns) {
    return std::nullopt;
  }
  return Duration(to_ns - from_ns);
}

}  // namespace

void EventSpan::add(const cl::Event& command) {
  if (first_() == nullptr) {
    first_ = command;
  }
  last_ = command;
}

void EventSpan::begin() {
  first_ = last_ = cl::Event();
  begun_at_ = Clock::now();
}

bool EventSpan::is_ready() {
  return is_over(last_);
}

std::optional<Duration> EventSpan::elapsed() {
  return profile(first_, CL_PROFILING_COMMAND_START, last_, CL_PROFILING_COMMAND_END);
}

/// Converts the start to host time through the moment of queueing, which is known on both clocks.
std::optional<Clock::time_point> EventSpan::started() {
  const std::optional<Duration> delay =
      profile(first_, CL_PROFILING_COMMAND_QUEUED, first_, CL_PROFILING_COMMAND_START);
  return delay ? std::optional(begun_at_ + *delay) : std::nullopt;
}

Queue::Queue(const Device& device)
    : queue_(make<cl::CommandQueue>("clCreateCommandQueue", device.context(), device.get(),
                                    cl::QueueProperties::Profiling)) {}

const cl::Event& Queue::flush() const {
  check(queue_.flush(), "clFlush");
  return latest_;
}

void Queue::wait_for(const Queue& other) const {
  const std::vector events{other.flush()};
  if (events.front()() == nullptr) {
    return;  // nothing has been enqueued on `other`
  }
  check(queue_.enqueueBarrierWithWaitList(&events), "clEnqueueBarrierWithWaitList");
}

void Queue::synchronize() const {
  check(queue_.finish(), "clFinish");
}

bool QueueFence::is_signalled() const {
  return is_over(event_);
}

void QueueFence::wait() const {
  check(event_.wait(), "clWaitForEvents");
}

bool QueueRun::is_over() const {
  return opencl::is_over(end_);
}

bool QueueRun::has_begun() const {
  return status_of(kernel_) <= CL_RUNNING;
}

}  // namespace blitlens::opencl
