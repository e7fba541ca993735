// cuda-texture: the last kernel writes the registered texture itself, through a surface. Nothing
// is copied.
#include "core/backend/composed_lane.hpp"
#include "core/cuda/gl_interop.hpp"
#include "core/cuda/inlets.hpp"
#include "core/cuda/surface.hpp"

namespace blitlens::cuda {
namespace {

class TextureRoute {
 public:
  static constexpr bool borrows_from_gl = true;

  TextureRoute(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        size_(texture.size()),
        registration_(register_texture(backend.device(), texture)) {}

  void deliver(Recorder& recorder, const auto& draw) {
    Mapping mapping(registration_, *stream_, recorder);
    draw(SurfaceRgba{surfaces_.object_for(mapping.texture()), size_});
    mapping.unmap(recorder);
  }

 private:
  Stream* stream_;
  Size size_;
  Registration registration_;
  SurfaceCache surfaces_;
};

}  // namespace

std::unique_ptr<Lane> open_texture_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PinnedInlet, TextureRoute>(backends, texture);
}

}  // namespace blitlens::cuda
