#include "core/backends/cuda/gl_interop.hpp"

#include <utility>

#include <cuda_gl_interop.h>

namespace blitlens::cuda {

Registration register_buffer(const Device& device, unsigned buffer, unsigned flags) {
  device.require_gl_interop();
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t status = cudaGraphicsGLRegisterBuffer(&resource, buffer, flags);
  Registration registration(resource);
  check(status, "cudaGraphicsGLRegisterBuffer");
  return registration;
}

Registration register_texture(const Device& device, unsigned texture, unsigned target,
                              unsigned flags) {
  device.require_gl_interop();
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t status = cudaGraphicsGLRegisterImage(
      &resource, texture, target, flags | cudaGraphicsRegisterFlagsSurfaceLoadStore);
  Registration registration(resource);
  check(status, "cudaGraphicsGLRegisterImage");
  return registration;
}

Registration register_buffer(const Device& device, const gl::DeviceBuffer& buffer) {
  return register_buffer(device, buffer.name(), cudaGraphicsRegisterFlagsWriteDiscard);
}

Registration register_texture(const Device& device, const gl::Texture& texture) {
  return register_texture(device, texture.name(), gl::Texture::target,
                          cudaGraphicsRegisterFlagsWriteDiscard);
}

// Delegating to another constructor makes the destructor run if this body throws.
Mapping::Mapping(std::vector<cudaGraphicsResource_t> resources, cudaStream_t stream,
                 Recorder& recorder)
    : Mapping(stream) {
  // The map is timed on the host, without CUDA events. An event recorded before the map costs the
  // GPU an extra switch to CUDA and back, which on an H200 nearly doubles the frame time.
  recorder.time(Stage::wait("map"), [&] {
    const cudaError_t status =
        cudaGraphicsMapResources(static_cast<int>(resources.size()), resources.data(), stream_);
    if (status == cudaSuccess) {
      resources_ = std::move(resources);
    }
    check(status, "cudaGraphicsMapResources");
  });
}

Mapping::~Mapping() {
  if (!resources_.empty()) {
    static_cast<void>(cudaGraphicsUnmapResources(static_cast<int>(resources_.size()),
                                                 resources_.data(), stream_));
  }
}

std::span<std::uint8_t> Mapping::bytes() const {
  void* start = nullptr;
  std::size_t bytes = 0;
  check(cudaGraphicsResourceGetMappedPointer(&start, &bytes, resources_.at(0)),
        "cudaGraphicsResourceGetMappedPointer");
  return {static_cast<std::uint8_t*>(start), bytes};
}

cudaArray_t Mapping::texture(std::size_t index) const {
  cudaArray_t array = nullptr;
  check(cudaGraphicsSubResourceGetMappedArray(&array, resources_.at(index), 0, 0),
        "cudaGraphicsSubResourceGetMappedArray");
  return array;
}

void Mapping::unmap(Recorder& recorder) {
  std::vector<cudaGraphicsResource_t> resources = std::exchange(resources_, {});
  recorder.time(Stage::wait("unmap"), [&] {
    check(cudaGraphicsUnmapResources(static_cast<int>(resources.size()), resources.data(), stream_),
          "cudaGraphicsUnmapResources");
  });
}

}  // namespace blitlens::cuda
