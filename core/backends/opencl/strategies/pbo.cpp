// opencl-pbo: the last kernel writes a shared GL buffer, and GL copies that into the texture on
// the device.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/opencl/strategies/sharing.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::opencl {
namespace {

class PboSink {
 public:
  static constexpr bool borrows_from_gl = true;

  PboSink(SharingBackend& backend, const gl::Texture& texture)
      : backend_(&backend),
        format_(texture.format()),
        buffer_(format_.bytes()),
        shared_(share_buffer(backend.device().context(), buffer_.name(), CL_MEM_WRITE_ONLY)),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw_acquired(*backend_, shared_, released_, recorder,
                  [&] { draw(DevicePixels::packed(format_, {shared_.get()})); });
  }

  const DeviceFence& fence() const { return released_; }
  void finish(Recorder& recorder) { upload_.from(buffer_, recorder); }

 private:
  SharingBackend* backend_;
  PictureFormat format_;
  gl::DeviceBuffer buffer_;
  cl::BufferGL shared_;
  gl::TextureUpload upload_;
  QueueFence released_;
};

}  // namespace

std::unique_ptr<TransferPath> open_pbo_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<SharingBackend, SharingUploader, PboSink>(backends, texture);
}

}  // namespace blitlens::opencl
