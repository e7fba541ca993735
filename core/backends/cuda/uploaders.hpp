#pragma once

#include "core/backends/cuda/backend.hpp"
#include "core/image/frame.hpp"

// Uploaders from the host to CUDA memory. Both return a frame that is already there, such as one
// from NVDEC, without copying it.
namespace blitlens::cuda {

/// Uploads directly from the decoder's memory. The driver makes a staging copy, and blocks
/// meanwhile.
class PageableUploader {
 public:
  explicit PageableUploader(Backend& backend) : stream_(&backend.stream()) {}

  CudaPicture upload(const Frame& frame, Recorder& recorder);

 private:
  Stream* stream_;
  GrowingBuffer<DeviceMemory> device_;
};

/// Uploads from pinned memory by DMA on the upload stream, without blocking. A frame that was not
/// decoded into pinned memory is first copied to a staging buffer.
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
