// cuda-external: CUDA allocates, and GL imports that memory as a PBO. Both see it all the time, so
// nothing is mapped. Nothing orders them either: the host waits for the kernels before GL copies
// the buffer into the texture. A texture cannot lie over the memory instead, because NVIDIA's GL
// refuses GL_LINEAR_TILING_EXT.
#include "core/backend/composed_lane.hpp"
#include "core/cuda/exportable_memory.hpp"
#include "core/cuda/inlets.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cuda {
namespace {

class ExternalRoute {
 public:
  ExternalRoute(Backend& backend, const gl::Texture& texture)
      : stream_(&backend.stream()),
        size_(texture.size()),
        memory_(backend.device(), rgba_bytes(size_)),
        buffer_(memory_.export_descriptor()),
        upload_(texture) {}

  void deliver(Recorder& /*recorder*/, const auto& draw) {
    draw(DeviceRgba::packed(size_, memory_.start()));
    drawn_.set(*stream_);
  }

  const Milestone& milestone() const { return drawn_; }
  void finish(Recorder& recorder) { upload_.from(buffer_, recorder); }

 private:
  Stream* stream_;
  Size size_;
  ExportableMemory memory_;
  gl::DeviceBuffer buffer_;
  gl::TextureUpload upload_;
  StreamMilestone drawn_;
};

}  // namespace

std::unique_ptr<Lane> open_external_lane(Backends& backends, const gl::Texture& texture) {
  backends.get<Backend>().device().require_gl_interop();
  gl::DeviceBuffer::require_import();
  return compose_lane<Backend, PinnedInlet, ExternalRoute>(backends, texture);
}

}  // namespace blitlens::cuda
