#include "core/opencl/queue.hpp"

#include <vector>

namespace blitlens::opencl {

void EventSpan::add(const cl::Event& command) {
  if (first_() == nullptr) {
    first_ = command;
  }
  last_ = command;
}

void EventSpan::begin() {
  first_ = last_ = cl::Event();
}

bool EventSpan::is_ready() {
  // A command that failed has a negative status.
  return last_() == nullptr || last_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE;
}

std::optional<Duration> EventSpan::elapsed() {
  cl_ulong start_ns = 0;
  cl_ulong end_ns = 0;
  if (first_.getProfilingInfo(CL_PROFILING_COMMAND_START, &start_ns) != CL_SUCCESS ||
      last_.getProfilingInfo(CL_PROFILING_COMMAND_END, &end_ns) != CL_SUCCESS || start_ns == 0 ||
      end_ns < start_ns) {
    return std::nullopt;
  }
  return Duration(end_ns - start_ns);
}

Queue::Queue(const Device& device)
    : queue_(make<cl::CommandQueue>("clCreateCommandQueue", device.context(), device.get(),
                                    cl::QueueProperties::Profiling)) {}

void Queue::follow(const Queue& other) const {
  check(other.queue_.flush(), "clFlush");  // required of a queue whose event another waits for
  const std::vector events{other.latest_};
  check(queue_.enqueueBarrierWithWaitList(&events), "clEnqueueBarrierWithWaitList");
}

void Queue::finish() const {
  check(queue_.finish(), "clFinish");
}

}  // namespace blitlens::opencl
