#include "core/opencl/gl_interop.hpp"

#include <utility>

#include "core/gl/context.hpp"

namespace blitlens::opencl {

constexpr cl_mem_flags for_writing = CL_MEM_WRITE_ONLY;

cl::BufferGL share_buffer(const Device& device, const gl::DeviceBuffer& buffer) {
  device.require_gl_sharing();
  gl::finish();
  return make<cl::BufferGL>("clCreateFromGLBuffer", device.context(), for_writing, buffer.name());
}

cl::ImageGL share_texture(const Device& device, const gl::Texture& texture) {
  device.require_gl_sharing();
  gl::finish();
  return make<cl::ImageGL>("clCreateFromGLTexture", device.context(), for_writing,
                           gl::Texture::target, 0, texture.name());
}

Acquisition::Acquisition(const cl::Memory& shared, Queue& queue, Recorder& recorder)
    : held_{shared}, queue_(&queue) {
  recorder.time(Stage::wait("acquire"), [&] {
    gl::finish();
    check(queue_->get().enqueueAcquireGLObjects(&held_), "clEnqueueAcquireGLObjects");
  });
}

Acquisition::~Acquisition() {
  if (!held_.empty()) {
    queue_->get().enqueueReleaseGLObjects(&held_);
    queue_->get().finish();
  }
}

void Acquisition::release(Recorder& recorder) {
  const std::vector<cl::Memory> objects = std::exchange(held_, {});
  recorder.time(Stage::wait("release"), [&] {
    check(queue_->get().enqueueReleaseGLObjects(&objects), "clEnqueueReleaseGLObjects");
    queue_->finish();
  });
}

}  // namespace blitlens::opencl
