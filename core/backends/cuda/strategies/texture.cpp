// cuda-texture: the last kernel writes the registered texture itself, through a surface. Nothing
// is copied.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/gl_interop.hpp"
#include "core/backends/cuda/runtime/surface.hpp"
#include "core/backends/cuda/uploaders.hpp"

namespace blitlens::cuda {
namespace {

class TextureSink {
 public:
  static constexpr bool borrows_from_gl = true;

  TextureSink(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        size_(texture.size()),
        registration_(register_texture(backend.device(), texture)) {}

  void deliver(Recorder& recorder, const auto& draw) {
    Mapping mapping(registration_, stream_->get(), recorder);
    draw(SurfacePixels{surfaces_.object_for(mapping.texture()), size_});
    mapping.unmap(recorder);
  }

 private:
  Stream* stream_;
  Size size_;
  Registration registration_;
  SurfaceCache surfaces_;
};

}  // namespace

std::unique_ptr<TransferPath> open_texture_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, PinnedUploader, TextureSink>(backends, texture);
}

}  // namespace blitlens::cuda
