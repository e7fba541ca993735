#include "core/backends/opencl/gl_interop.hpp"

#include <utility>

#include "core/gl/context.hpp"

namespace blitlens::opencl {

cl::BufferGL share_buffer(const cl::Context& context, unsigned buffer, cl_mem_flags access) {
  gl::finish();
  return make<cl::BufferGL>("clCreateFromGLBuffer", context, access, buffer);
}

cl::ImageGL share_texture(const cl::Context& context, unsigned texture, unsigned target,
                          cl_mem_flags access) {
  gl::finish();
  return make<cl::ImageGL>("clCreateFromGLTexture", context, access, target, 0, texture);
}

// Delegating to another constructor makes the destructor run if this body throws.
Acquisition::Acquisition(std::vector<cl::Memory> shared, Queue& queue, Recorder& recorder)
    : Acquisition(queue) {
  recorder.time(Stage::wait("acquire"), [&] {
    gl::finish();
    const cl_int status = queue_->get().enqueueAcquireGLObjects(&shared);
    if (status == CL_SUCCESS) {
      held_ = std::move(shared);
    }
    check(status, "clEnqueueAcquireGLObjects");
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
