#pragma once

#include "core/image/frame.hpp"
#include "core/opencl/backend.hpp"

// The ways from the host into device memory.
namespace blitlens::opencl {

/// Blocking writes straight from the decoder's memory.
class PageableInlet {
 public:
  explicit PageableInlet(Backend& backend) : backend_(&backend) {}

  DevicePicture admit(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  Growing<DeviceMemory> device_;
};

/// Writes from pinned memory, on a queue of its own, and does not wait. A frame that was not
/// decoded into such memory is copied there first.
class PinnedInlet {
 public:
  explicit PinnedInlet(Backend& backend) : backend_(&backend) {}

  DevicePicture admit(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  Growing<PinnedMemory> staging_;
  Growing<DeviceMemory> device_;
};

}  // namespace blitlens::opencl
