// cuda-eglimage: the texture is exported as an EGLImage, which stays registered with CUDA and is
// never mapped (cudaGraphicsMapResources fails on it). The last kernel writes the texture directly,
// and the host waits for the kernel before GL may draw. GL must have rendered to the texture once,
// which gl::Texture ensures.
//
// The driver shares only RGBA of 8 or 16 bits as an EGLImage. Grey and floats are copied through
// one as plain bytes.
#include <cudaEGL.h>
#include <cuda_egl_interop.h>

#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/gl_interop.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/backends/cuda/runtime/surface.hpp"
#include "core/backends/cuda/uploaders.hpp"
#include "core/gl/egl_image.hpp"
#include "core/gl/texture_upload.hpp"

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

/// Carries the result's bytes in an RGBA8 EGLImage, from which GL copies them through a PBO.
class EglBytesSink {
 public:
  EglBytesSink(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        format_(texture.format()),
        carrier_({carrier_width, static_cast<int>(((format_.bytes() - 1) / carrier_pitch) + 1)}),
        image_(carrier_),
        registration_(register_image(image_)),
        array_(array_of(registration_)),
        result_(carrier_.format().bytes()),
        buffer_(carrier_.format().bytes()),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(DevicePixels::packed(format_, result_.start()));
    const Stage stage =
        Stage::copy("to EGLImage", Memory::cuda, Memory::gl, carrier_.format().bytes());
    stream_->time(stage, recorder, [&] {
      check(cudaMemcpy2DToArrayAsync(array_, 0, 0, result_.start().pointer, carrier_pitch,
                                     carrier_pitch, carrier_.size().height,
                                     cudaMemcpyDeviceToDevice, stream_->get()),
            "cudaMemcpy2DToArrayAsync");
    });
    copied_.set(*stream_);
  }

  const DeviceFence& fence() const { return copied_; }

  void finish(Recorder& recorder) {
    recorder.time(Stage::copy("to PBO", Memory::gl, Memory::gl, carrier_.format().bytes()),
                  spans_.take(), [&] { carrier_.copy_to_buffer(buffer_.name()); });
    upload_.from(buffer_, recorder);
  }

 private:
  static constexpr int carrier_width = 16384;
  static constexpr std::size_t carrier_pitch = rgba_bytes({carrier_width, 1});

  Stream* stream_;
  PictureFormat format_;
  gl::Texture carrier_;
  gl::EglImage image_;
  Registration registration_;
  cudaArray_t array_;
  DeviceMemory result_;
  gl::DeviceBuffer buffer_;
  gl::TextureUpload upload_;
  SpanPool<gl::QuerySpan> spans_;
  StreamFence copied_;
};

}  // namespace

std::unique_ptr<TransferPath> open_eglimage_path(Backends& backends, const gl::Texture& texture) {
  backends.get<Backend>().device().require_gl_interop();
  const PixelFormat& pixel = texture.format().pixel;
  return pixel == rgba8 || pixel == rgba16
             ? compose_path<Backend, PinnedUploader, EglImageSink>(backends, texture)
             : compose_path<Backend, PinnedUploader, EglBytesSink>(backends, texture);
}

}  // namespace blitlens::cuda
