// cpu-pbo: the last filter writes a persistently mapped PBO, which the GPU then reads by DMA. Each
// of the swapchain's textures has its own transfer path, so the PBOs form a ring.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cpu/backend.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cpu {
namespace {

class PboSink {
 public:
  PboSink(const Backend& /*backend*/, const gl::Texture& texture)
      : buffer_(texture.format()), upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(buffer_.pixels());
    upload_.from(buffer_, recorder);
  }

 private:
  gl::MappedBuffer buffer_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<TransferPath> open_pbo_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, Uploader, PboSink>(backends, texture);
}

}  // namespace blitlens::cpu
