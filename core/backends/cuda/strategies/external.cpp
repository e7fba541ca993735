// cuda-external: CUDA allocates memory, and GL imports it as a PBO. Both APIs can access it at all
// times, so nothing is mapped. Nothing synchronises the APIs either, so the host waits for the
// kernels before GL copies the buffer into the texture. The memory cannot back the texture
// directly, because NVIDIA's GL rejects GL_LINEAR_TILING_EXT.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/runtime/exportable_memory.hpp"
#include "core/backends/cuda/uploaders.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cuda {
namespace {

class ExternalSink {
 public:
  ExternalSink(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        format_(texture.format()),
        memory_(backend.device(), format_.bytes()),
        buffer_(memory_.export_descriptor()),
        upload_(texture) {}

  void deliver(Recorder& /*recorder*/, const auto& draw) {
    draw(DevicePixels::packed(format_, memory_.start()));
    drawn_.set(*stream_);
  }

  const DeviceFence& fence() const { return drawn_; }
  void finish(Recorder& recorder) { upload_.from(buffer_, recorder); }

 private:
  Stream* stream_;
  PictureFormat format_;
  ExportableMemory memory_;
  gl::DeviceBuffer buffer_;
  gl::TextureUpload upload_;
  StreamFence drawn_;
};

}  // namespace

std::unique_ptr<TransferPath> open_external_path(Backends& backends, const gl::Texture& texture) {
  backends.get<Backend>().device().require_gl_interop();
  gl::DeviceBuffer::require_import();
  return compose_path<Backend, PinnedUploader, ExternalSink>(backends, texture);
}

}  // namespace blitlens::cuda
