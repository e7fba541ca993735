#pragma once

#include "core/cuda/backend.hpp"
#include "core/image/frame.hpp"

// The ways into device memory. A frame that NVDEC left there passes through both untouched.
namespace blitlens::cuda {

/// Copies straight from the decoder's memory. The driver stages it, and blocks while it does.
class PageableInlet {
 public:
  explicit PageableInlet(Backend& backend) : stream_(&backend.stream()) {}

  CudaPicture admit(const Frame& frame, Recorder& recorder);

 private:
  Stream* stream_;
  Growing<DeviceMemory> device_;
};

/// Uploads from pinned memory, by DMA on a stream of its own, and does not wait. A frame that was
/// not decoded into such memory is copied there first.
class PinnedInlet {
 public:
  explicit PinnedInlet(Backend& backend) : backend_(&backend) {}

  CudaPicture admit(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  Growing<PinnedMemory> staging_;
  Growing<DeviceMemory> device_;
};

}  // namespace blitlens::cuda
