// cuda-pbo: the last kernel writes a registered GL buffer through a plain pointer, and GL copies
// the buffer into the texture on the device. This strategy suits kernels that cannot write a
// surface.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/gl_interop.hpp"
#include "core/backends/cuda/uploaders.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cuda {
namespace {

class PboSink {
 public:
  static constexpr bool borrows_from_gl = true;

  PboSink(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        format_(texture.format()),
        buffer_(format_.bytes()),
        registration_(register_buffer(backend.device(), buffer_)),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    Mapping mapping(registration_, stream_->get(), recorder);
    draw(DevicePixels::packed(format_, mapping.buffer()));
    mapping.unmap(recorder);
    upload_.from(buffer_, recorder);
  }

 private:
  Stream* stream_;
  PictureFormat format_;
  gl::DeviceBuffer buffer_;
  Registration registration_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<TransferPath> open_pbo_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, PinnedUploader, PboSink>(backends, texture);
}

}  // namespace blitlens::cuda
