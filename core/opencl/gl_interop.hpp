#pragma once

#include <vector>

#include "core/base/ownership.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/gl/texture.hpp"
#include "core/opencl/queue.hpp"

// Sharing has three lifetimes: the context's, a shared object's (slow to make, so once per GL
// object), and an acquisition's (one frame). A shared object must go before its GL object does.
namespace blitlens::opencl {

/// The GL context that it was made to share with, as GLX or EGL knows it. Null if there is none.
const void* gl_context_of(const cl::Context& context);

// These throw Unavailable if the device does not share with GL.
cl::BufferGL share_buffer(const Device& device, const gl::DeviceBuffer& buffer,
                          cl_mem_flags access);
cl::ImageGL share_texture(const Device& device, const gl::Texture& texture, cl_mem_flags access);

/// While this lives, the objects belong to OpenCL. Without cl_khr_gl_event, which NVIDIA lacks,
/// nothing orders the two APIs, so the host has to wait for GL before and for OpenCL after.
class Acquisition : Immovable {
 public:
  /// Waits for GL.
  Acquisition(std::vector<cl::Memory> shared, Queue& queue, Recorder& recorder);
  /// Releases, if an exception got in the way of `release`.
  ~Acquisition();

  /// Does not wait. GL may use the objects once the queue has got this far.
  void release(Recorder& recorder);

 private:
  std::vector<cl::Memory> held_;
  Queue* queue_;
};

}  // namespace blitlens::opencl
