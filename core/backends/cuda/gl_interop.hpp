#pragma once

#include <span>

#include "core/backends/cuda/backend.hpp"
#include "core/base/ownership.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/gl/texture.hpp"

// Interop has three lifetimes: the device's, a registration's (slow, so once per GL object), and a
// mapping's (one frame). A registration must end before its GL object is resized or deleted.
namespace blitlens::cuda {

using Registration = Owned<cudaGraphicsResource, cudaGraphicsUnregisterResource>;

// These throw Unavailable if GL runs on another device. The flags are cudaGraphicsRegisterFlags.
Registration register_buffer(const Device& device, unsigned buffer, unsigned flags);
Registration register_texture(const Device& device, unsigned texture, unsigned target,
                              unsigned flags);

// For writing: each mapping may discard what the object held.
Registration register_buffer(const Device& device, const gl::DeviceBuffer& buffer);
Registration register_texture(const Device& device, const gl::Texture& texture);

/// While this lives, the object belongs to CUDA, and only to the stream given. Mapping holds that
/// stream until GL is done with the object, and unmapping holds GL until the stream is.
class Mapping : Immovable {
 public:
  Mapping(const Registration& registration, cudaStream_t stream, Recorder& recorder);
  /// Unmaps, if an exception got in the way of `unmap`.
  ~Mapping();

  // These may change from one mapping to the next, and die with it.
  CudaAddress buffer() const { return {bytes().data()}; }
  std::size_t buffer_bytes() const { return bytes().size(); }
  cudaArray_t texture() const;

  void unmap(Recorder& recorder);

 private:
  explicit Mapping(cudaStream_t stream) : stream_(stream) {}
  std::span<std::uint8_t> bytes() const;

  cudaGraphicsResource_t resource_ = nullptr;  // null unless it is mapped
  cudaStream_t stream_;
};

}  // namespace blitlens::cuda
