#pragma once

#include <cstddef>
#include <memory>

#include "core/backends/cuda/services.hpp"
#include "core/backends/opencl/gl_interop.hpp"
#include "core/backends/opencl/sharing_backend.hpp"
#include "core/backends/opencl/uploaders.hpp"

// What opencl-pbo and opencl-texture have in common.
namespace blitlens::opencl {

/// A PinnedUploader that also takes frames in CUDA memory without a download. CUDA and OpenCL share
/// no memory with each other, but both do with GL, so such a frame is copied to a GL buffer.
class SharingUploader : Immovable {
 public:
  static constexpr bool borrows_from_gl = true;

  explicit SharingUploader(SharingBackend& backend) : backend_(&backend), from_host_(backend) {}
  ~SharingUploader() { backend_->set_shared_source({}); }

  bool reads(Memory device_memory) const;

  /// Kernels may read the result only while the sink holds its acquisition.
  DevicePicture upload(const Frame& frame, Recorder& recorder);
  /// Kernels may read the result at any time. For a frame in CUDA memory, this costs an extra copy.
  DevicePicture upload_to_own_memory(const Frame& frame, Recorder& recorder);

 private:
  /// A GL buffer that is registered with both APIs.
  struct SharedBuffer {
    SharedBuffer(SharingBackend* backend, std::size_t bytes);

    gl::DeviceBuffer buffer;
    std::unique_ptr<cuda::CudaToGlCopy> writer;
    cl::BufferGL reader;
  };

  const cl::BufferGL& copy_to_gl(const CudaPicture& source, Recorder& recorder);

  SharingBackend* backend_;
  PinnedUploader from_host_;
  GrowingBuffer<SharedBuffer> from_cuda_;
  GrowingBuffer<DeviceMemory> own_copy_;
};

/// Acquires a shared GL object, calls `draw`, queues the release, and sets the fence `released`
/// after the release.
void draw_acquired(SharingBackend& backend, const cl::Memory& shared, QueueFence& released,
                   Recorder& recorder, const auto& draw) {
  Acquisition acquisition(backend.take_objects_to_acquire(shared), backend.stream(), recorder);
  draw();
  acquisition.release(recorder);
  released.set(backend.stream());
}

}  // namespace blitlens::opencl
