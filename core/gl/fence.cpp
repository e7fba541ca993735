#include "core/gl/fence.hpp"

#include <chrono>

#include "core/gl/api.hpp"

namespace blitlens::gl {
namespace {

bool passes_within(void* sync, std::chrono::nanoseconds timeout) {
  const GLenum status = glClientWaitSync(static_cast<GLsync>(sync), 0, timeout.count());
  if (status == GL_WAIT_FAILED) {
    throw Error("glClientWaitSync failed with OpenGL error {:#x}", glGetError());
  }
  return status != GL_TIMEOUT_EXPIRED;
}

}  // namespace

Fence Fence::insert() {
  Fence fence;
  fence.sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glFlush();
  return fence;
}

bool Fence::is_signalled() const {
  return !sync_ || passes_within(sync_.get(), {});
}

void Fence::wait() const {
  constexpr std::chrono::seconds timeout(60);
  if (sync_ && !passes_within(sync_.get(), timeout)) {
    throw Error("the GPU did not finish a frame within {} seconds", timeout.count());
  }
}

void Fence::wait_on_gpu() const {
  if (sync_) {
    glWaitSync(static_cast<GLsync>(sync_.get()), 0, GL_TIMEOUT_IGNORED);
  }
}

void Fence::destroy(void* sync) {
  glDeleteSync(static_cast<GLsync>(sync));
}

}  // namespace blitlens::gl
