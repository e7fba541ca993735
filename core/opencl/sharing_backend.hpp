#pragma once

#include "core/backend/thread_bound_allocator.hpp"
#include "core/opencl/backend.hpp"

namespace blitlens::opencl {

/// The backend of the strategies that share objects with GL. Only the thread that has the GL
/// context makes calls in its OpenCL context.
class SharingBackend : public Backend {
 public:
  /// Throws Unavailable if the device does not share with GL.
  explicit SharingBackend(Backends& backends) : Backend(sharing_device(backends)) {}

  ThreadBoundAllocator& pinned_memory() { return pinned_memory_; }

 private:
  static const Device& sharing_device(Backends& backends) {
    const Device& device = chosen_device(backends);
    device.require_gl_sharing();
    return device;
  }

  ThreadBoundAllocator pinned_memory_{pinned_allocator_for(device())};
};

}  // namespace blitlens::opencl
