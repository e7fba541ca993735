// opencl-texture: the last kernel writes the shared texture itself, as an image. The result is
// never copied.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/opencl/strategies/sharing.hpp"

namespace blitlens::opencl {
namespace {

class TextureSink {
 public:
  static constexpr bool borrows_from_gl = true;

  TextureSink(SharingBackend& backend, const gl::Texture& texture)
      : backend_(&backend),
        size_(texture.size()),
        shared_(share_texture(backend.device().context(), texture.name(), gl::Texture::target,
                              CL_MEM_WRITE_ONLY)) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw_acquired(*backend_, shared_, released_, recorder,
                  [&] { draw(ImagePixels{shared_.get(), size_}); });
  }

  const DeviceFence& fence() const { return released_; }
  static void finish(Recorder& /*recorder*/) {}

 private:
  SharingBackend* backend_;
  Size size_;
  cl::ImageGL shared_;
  QueueFence released_;
};

}  // namespace

std::unique_ptr<TransferPath> open_texture_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<SharingBackend, SharingUploader, TextureSink>(backends, texture);
}

}  // namespace blitlens::opencl
