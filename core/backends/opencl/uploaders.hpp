#pragma once

#include "core/backends/opencl/backend.hpp"
#include "core/image/frame.hpp"

// Uploaders from the host to OpenCL memory. Both return a frame that is already there without
// copying it.
namespace blitlens::opencl {

/// Uploads with blocking writes, directly from the decoder's memory.
class PageableUploader {
 public:
  explicit PageableUploader(Backend& backend) : backend_(&backend) {}

  DevicePicture upload(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  GrowingBuffer<DeviceMemory> device_;
};

/// Uploads from pinned memory on the upload queue, without blocking. A frame that was not decoded
/// into pinned memory is first copied to a staging buffer.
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
