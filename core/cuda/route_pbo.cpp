// cuda-pbo: the last kernel writes a registered GL buffer through a plain pointer, and GL copies
// that into the texture on the device. The route for kernels that cannot write a surface.
#include "core/backend/composed_lane.hpp"
#include "core/cuda/gl_interop.hpp"
#include "core/cuda/inlets.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cuda {
namespace {

class PboRoute {
 public:
  static constexpr bool borrows_from_gl = true;

  PboRoute(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        size_(texture.size()),
        buffer_(rgba_bytes(size_)),
        registration_(register_buffer(backend.device(), buffer_)),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    Mapping mapping(registration_, *stream_, recorder);
    draw(DeviceRgba::packed(size_, mapping.buffer()));
    mapping.unmap(recorder);
    upload_.from(buffer_, recorder);
  }

 private:
  Stream* stream_;
  Size size_;
  gl::DeviceBuffer buffer_;
  Registration registration_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<Lane> open_pbo_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PinnedInlet, PboRoute>(backends, texture);
}

}  // namespace blitlens::cuda
