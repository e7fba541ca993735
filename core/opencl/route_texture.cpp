// opencl-texture: the last kernel writes the shared texture itself, as an image. The result is
// never copied.
#include "core/backend/composed_lane.hpp"
#include "core/opencl/gl_interop.hpp"
#include "core/opencl/inlets.hpp"
#include "core/opencl/lanes.hpp"

namespace blitlens::opencl {
namespace {

class TextureRoute {
 public:
  TextureRoute(Backend& backend, const gl::Texture& texture)
      : queue_(&backend.kernel_queue()),
        size_(texture.size()),
        shared_(share_texture(backend.device(), texture)) {}

  void deliver(Recorder& recorder, const auto& draw) {
    Acquisition acquisition(shared_, *queue_, recorder);
    draw(ImageRgba{shared_.get(), size_});
    acquisition.release(recorder);
  }

 private:
  Queue* queue_;
  Size size_;
  cl::ImageGL shared_;
};

}  // namespace

std::unique_ptr<Lane> open_texture_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PinnedInlet, TextureRoute>(backends, texture);
}

}  // namespace blitlens::opencl
