#pragma once

#include <vector>

#include "core/backends/opencl/runtime/queue.hpp"
#include "core/base/ownership.hpp"

// Sharing has three lifetimes: the context's, a shared object's (slow to create, so once per GL
// object), and an acquisition's (one frame). A shared object must be released before its GL object
// is deleted.
namespace blitlens::opencl {

// `context` must share with GL. Both functions first block until GL has finished its work.
cl::BufferGL share_buffer(const cl::Context& context, unsigned buffer, cl_mem_flags access);
cl::ImageGL share_texture(const cl::Context& context, unsigned texture, unsigned target,
                          cl_mem_flags access);

/// Acquires shared GL objects for OpenCL until they are released. Without cl_khr_gl_event, which
/// NVIDIA lacks, nothing synchronises the two APIs. The host therefore has to wait for GL before
/// acquiring, and for OpenCL after releasing.
class Acquisition : Immovable {
 public:
  /// Blocks until GL has finished, then queues the acquire. `queue` must outlive this object.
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
