#pragma once

#include <vector>

#include "core/backends/opencl/runtime/queue.hpp"
#include "core/base/ownership.hpp"

// Sharing has three lifetimes: the context's, a shared object's (slow to make, so once per GL
// object), and an acquisition's (one frame). A shared object must go before its GL object does.
namespace blitlens::opencl {

// The context must share with GL. Both wait for GL first.
cl::BufferGL share_buffer(const cl::Context& context, unsigned buffer, cl_mem_flags access);
cl::ImageGL share_texture(const cl::Context& context, unsigned texture, unsigned target,
                          cl_mem_flags access);

/// While this lives, the objects belong to OpenCL. Without cl_khr_gl_event, which NVIDIA lacks,
/// nothing orders the two APIs, so the host has to wait for GL before and for OpenCL after.
class Acquisition : Immovable {
 public:
  /// Waits for GL. The queue must outlive this.
  Acquisition(std::vector<cl::Memory> shared, Queue& queue, Recorder& recorder);
  /// Releases the objects and waits for the queue, unless `release` has been called.
  ~Acquisition();

  /// Queues the release, and does not wait. GL may use the objects once the queue has run it.
  void release(Recorder& recorder);

 private:
  explicit Acquisition(Queue& queue) : queue_(&queue) {}

  std::vector<cl::Memory> held_;
  Queue* queue_;
};

}  // namespace blitlens::opencl
