#pragma once

#include "core/base/ownership.hpp"
#include "core/cuda/backend.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/gl/texture.hpp"

// Interop has three lifetimes: the device's, a registration's (slow, so once per GL object), and a
// mapping's (one frame). A registration must end before its GL object is resized or deleted.
namespace blitlens::cuda {

using Registration = Owned<cudaGraphicsResource, cudaGraphicsUnregisterResource>;

// Both are for writing: each mapping may discard what the object held. They throw Unavailable if
// GL runs on another device.
Registration register_buffer(const Device& device, const gl::DeviceBuffer& buffer);
Registration register_texture(const Device& device, const gl::Texture& texture);

/// While this lives, the object belongs to CUDA, and only to the stream given. Mapping holds that
/// stream until GL is done with the object, and unmapping holds GL until the stream is.
class Mapping : Immovable {
 public:
  Mapping(const Registration& registration, Stream& stream, Recorder& recorder);
  /// Unmaps, if an exception got in the way of `unmap`.
  ~Mapping();

  // Either may change from one mapping to the next, and dies with it.
  CudaAddress buffer() const;
  cudaArray_t texture() const;

  void unmap(Recorder& recorder);

 private:
  cudaGraphicsResource_t resource_;
  Stream* stream_;
};

}  // namespace blitlens::cuda
