// opencl-pbo: the last kernel writes a shared GL buffer, and GL copies that into the texture on
// the device.
#include "core/backend/composed_lane.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/opencl/gl_interop.hpp"
#include "core/opencl/inlets.hpp"
#include "core/opencl/lanes.hpp"

namespace blitlens::opencl {
namespace {

class PboRoute {
 public:
  PboRoute(Backend& backend, const gl::Texture& texture)
      : queue_(&backend.kernel_queue()),
        size_(texture.size()),
        buffer_(size_),
        shared_(share_buffer(backend.device(), buffer_)),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    Acquisition acquisition(shared_, *queue_, recorder);
    draw(DeviceRgba::packed(size_, {shared_.get()}));
    acquisition.release(recorder);
    upload_.from(buffer_, recorder);
  }

 private:
  Queue* queue_;
  Size size_;
  gl::DeviceBuffer buffer_;
  cl::BufferGL shared_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<Lane> open_pbo_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PinnedInlet, PboRoute>(backends, texture);
}

}  // namespace blitlens::opencl
