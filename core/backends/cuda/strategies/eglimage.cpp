// cuda-eglimage: the texture is exported as an EGLImage, which stays registered with CUDA and is
// never mapped (cudaGraphicsMapResources fails on it). The last kernel writes the texture directly,
// and the host waits for the kernel before GL may draw. GL must have rendered to the texture once,
// which gl::Texture ensures.
#include <cudaEGL.h>
#include <cuda_egl_interop.h>

#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/gl_interop.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/backends/cuda/runtime/surface.hpp"
#include "core/backends/cuda/uploaders.hpp"
#include "core/gl/egl_image.hpp"

namespace blitlens::cuda {
namespace {

Registration register_image(const gl::EglImage& image) {
  cudaGraphicsResource_t resource = nullptr;
  // The driver rejects cudaGraphicsRegisterFlagsSurfaceLoadStore here, but allows surface writes
  // without that flag.
  const cudaError_t status =
      cudaGraphicsEGLRegisterImage(&resource, image.get(), cudaGraphicsRegisterFlagsNone);
  Registration registration(resource);
  check(status, "cudaGraphicsEGLRegisterImage");
  return registration;
}

cudaArray_t array_of(const Registration& registration) {
  CUeglFrame frame{};  // NOLINT(bugprone-invalid-enum-default-initialization): filled in below
  BLITLENS_DRIVER(cuGraphicsResourceGetMappedEglFrame, &frame,
                  reinterpret_cast<CUgraphicsResource>(registration.get()), 0, 0);
  if (frame.frameType != CU_EGL_FRAME_TYPE_ARRAY) {
    throw Error("the driver exposes the EGLImage as pitched memory, not as an array");
  }
  return reinterpret_cast<cudaArray_t>(frame.frame.pArray[0]);
}

class EglImageSink {
 public:
  static constexpr bool borrows_from_gl = true;

  EglImageSink(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        size_(texture.size()),
        image_(texture),
        registration_(register_image(image_)),
        surface_(array_of(registration_)) {}

  void deliver(Recorder& /*recorder*/, const auto& draw) {
    draw(SurfacePixels{surface_.object(), size_});
    drawn_.set(*stream_);
  }

  const DeviceFence& fence() const { return drawn_; }
  static void finish(Recorder& /*recorder*/) {}

 private:
  Stream* stream_;
  Size size_;
  gl::EglImage image_;
  Registration registration_;
  SurfaceObject surface_;
  StreamFence drawn_;
};

}  // namespace

std::unique_ptr<TransferPath> open_eglimage_path(Backends& backends, const gl::Texture& texture) {
  backends.get<Backend>().device().require_gl_interop();
  return compose_path<Backend, PinnedUploader, EglImageSink>(backends, texture);
}

}  // namespace blitlens::cuda
