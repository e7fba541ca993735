#include "core/opencl/gl_interop.hpp"

#include <bit>
#include <utility>

#include "core/gl/context.hpp"

namespace blitlens::opencl {

const void* gl_context_of(const cl::Context& context) {
  // For a context that has no properties, PoCL 3.1 crashes if it is asked for more than their size.
  std::size_t bytes = 0;
  clGetContextInfo(context(), CL_CONTEXT_PROPERTIES, 0, nullptr, &bytes);
  if (bytes == 0) {
    return nullptr;
  }
  const std::vector properties = context.getInfo<CL_CONTEXT_PROPERTIES>();
  for (std::size_t key = 0; key + 1 < properties.size(); key += 2) {
    if (properties[key] == CL_GL_CONTEXT_KHR) {
      return std::bit_cast<const void*>(properties[key + 1]);
    }
  }
  return nullptr;
}

cl::BufferGL share_buffer(const Device& device, const gl::DeviceBuffer& buffer,
                          cl_mem_flags access) {
  device.require_gl_sharing();
  gl::finish();
  return make<cl::BufferGL>("clCreateFromGLBuffer", device.context(), access, buffer.name());
}

cl::ImageGL share_texture(const Device& device, const gl::Texture& texture, cl_mem_flags access) {
  device.require_gl_sharing();
  gl::finish();
  return make<cl::ImageGL>("clCreateFromGLTexture", device.context(), access, gl::Texture::target,
                           0, texture.name());
}

Acquisition::Acquisition(std::vector<cl::Memory> shared, Queue& queue, Recorder& recorder)
    : held_(std::move(shared)), queue_(&queue) {
  recorder.time(Stage::wait("acquire"), [&] {
    gl::finish();
    check_taking("clEnqueueAcquireGLObjects",
                 [&] { return queue_->get().enqueueAcquireGLObjects(&held_); });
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
    queue_->enqueue("clEnqueueReleaseGLObjects", [&](const auto& commands, cl::Event* event) {
      return commands.enqueueReleaseGLObjects(&objects, nullptr, event);
    });
  });
}

}  // namespace blitlens::opencl
