#pragma once

#include <span>
#include <vector>

#include "core/backends/cuda/backend.hpp"
#include "core/base/ownership.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/gl/texture.hpp"

// Interop has three lifetimes: the device's, a registration's (slow, so once per GL object), and a
// mapping's (one frame). A registration must end before its GL object is resized or deleted.
namespace blitlens::cuda {

using Registration = Owned<cudaGraphicsResource, cudaGraphicsUnregisterResource>;

// Both functions throw Unavailable if GL runs on another device. `flags` are
// cudaGraphicsRegisterFlags.
Registration register_buffer(const Device& device, unsigned buffer, unsigned flags);
Registration register_texture(const Device& device, unsigned texture, unsigned target,
                              unsigned flags);

// Write-only registrations: each mapping may discard the object's previous contents.
Registration register_buffer(const Device& device, const gl::DeviceBuffer& buffer);
Registration register_texture(const Device& device, const gl::Texture& texture);

/// Maps registered GL objects for CUDA. While they are mapped, only the given stream may use them.
/// Mapping makes the stream wait until GL has finished with the objects, and unmapping makes GL
/// wait for the stream.
class Mapping : Immovable {
 public:
  Mapping(const Registration& registration, cudaStream_t stream, Recorder& recorder)
      : Mapping(std::vector{registration.get()}, stream, recorder) {}
  Mapping(std::vector<cudaGraphicsResource_t> resources, cudaStream_t stream, Recorder& recorder);
  /// Unmaps the objects if `unmap` was not called, as after an exception.
  ~Mapping();

  // The results are valid only during this mapping, and may differ in the next.
  CudaAddress buffer() const { return {bytes().data()}; }
  std::size_t buffer_bytes() const { return bytes().size(); }
  cudaArray_t texture(std::size_t index = 0) const;

  void unmap(Recorder& recorder);

 private:
  explicit Mapping(cudaStream_t stream) : stream_(stream) {}
  std::span<std::uint8_t> bytes() const;

  std::vector<cudaGraphicsResource_t> resources_;  // empty unless the objects are mapped
  cudaStream_t stream_;
};

}  // namespace blitlens::cuda
