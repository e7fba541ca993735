#pragma once

#include <utility>
#include <vector>

#include "core/backends/common/thread_bound_allocator.hpp"
#include "core/backends/opencl/backend.hpp"

namespace blitlens::opencl {

/// The backend of the strategies that share objects with GL. Only the thread that owns the GL
/// context may make calls in this backend's OpenCL context.
class SharingBackend : public Backend {
 public:
  /// Throws Unavailable if the device does not share with GL.
  explicit SharingBackend(Backends& backends)
      : Backend(sharing_device(backends)), backends_(&backends) {}

  Backends& backends() const { return *backends_; }
  ThreadBoundAllocator& pinned_memory() { return pinned_memory_; }

  // Each acquisition costs a switch between APIs. If a frame's source is in a shared GL buffer, the
  // uploader therefore registers the buffer here, and the sink acquires it together with the
  // target.
  void set_shared_source(cl::Memory source) { shared_source_ = std::move(source); }
  std::vector<cl::Memory> take_objects_to_acquire(const cl::Memory& target) {
    std::vector objects{target};
    if (shared_source_() != nullptr) {
      objects.push_back(std::exchange(shared_source_, {}));
    }
    return objects;
  }

 private:
  static const Device& sharing_device(Backends& backends) {
    const Device& device = chosen_device(backends);
    device.require_gl_sharing();
    return device;
  }

  Backends* backends_;
  ThreadBoundAllocator pinned_memory_{pinned_allocator_for(device())};
  cl::Memory shared_source_;
};

}  // namespace blitlens::opencl
