#pragma once

#include "core/backends/cuda/backend.hpp"
#include "core/image/frame.hpp"

// The ways into device memory. A frame that NVDEC left there passes through both untouched.
namespace blitlens::cuda {

/// Copies straight from the decoder's memory. The driver stages it, and blocks while it does.
class PageableUploader {
 public:
  explicit PageableUploader(Backend& backend) : stream_(&backend.stream()) {}

  CudaPicture upload(const Frame& frame, Recorder& recorder);

 private:
  Stream* stream_;
  GrowingBuffer<DeviceMemory> device_;
};

/// Uploads from pinned memory, by DMA on a stream of its own, and does not wait. A frame that was
/// not decoded into such memory is copied there first.
class PinnedUploader {
 public:
  explicit PinnedUploader(Backend& backend) : backend_(&backend) {}

  CudaPicture upload(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  GrowingBuffer<PinnedMemory> staging_;
  GrowingBuffer<DeviceMemory> device_;
};

}  // namespace blitlens::cuda
