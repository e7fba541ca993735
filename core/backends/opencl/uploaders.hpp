#pragma once

#include "core/backends/opencl/backend.hpp"
#include "core/image/frame.hpp"

// The ways from the host into device memory. A frame that is there already passes through both.
namespace blitlens::opencl {

/// Blocking writes straight from the decoder's memory.
class PageableUploader {
 public:
  explicit PageableUploader(Backend& backend) : backend_(&backend) {}

  DevicePicture upload(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  GrowingBuffer<DeviceMemory> device_;
};

/// Writes from pinned memory, on a queue of its own, and does not wait. A frame that was not
/// decoded into such memory is copied there first.
class PinnedUploader {
 public:
  explicit PinnedUploader(Backend& backend) : backend_(&backend) {}

  DevicePicture upload(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  GrowingBuffer<PinnedMemory> staging_;
  GrowingBuffer<DeviceMemory> device_;
};

}  // namespace blitlens::opencl
