// opencl-pinned: transfers through pinned memory on queues of their own, then a mapped PBO. Each
// API pins only for itself, so the CPU still copies from the one's memory to the other's.
#include "core/backend/composed_lane.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/opencl/inlets.hpp"
#include "core/opencl/readback.hpp"

namespace blitlens::opencl {
namespace {

class PinnedRoute {
 public:
  PinnedRoute(Backend& backend, const gl::Texture& texture)
      : backend_(&backend),
        readback_(backend, texture.size()),
        staging_(backend.download_queue().get(), rgba_bytes(texture.size())),
        buffer_(texture.size()),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(readback_.target());
    Queue& queue = backend_->download_queue();
    queue.follow(backend_->kernel_queue());
    readback_.download(queue, staging_.start(), Memory::pinned, recorder);
    downloaded_.set(queue);
  }

  const Milestone& milestone() const { return downloaded_; }

  void finish(Recorder& recorder) {
    const HostRgba& pixels = buffer_.pixels();
    recorder.time(Stage::copy("to PBO", Memory::pinned, Memory::pinned, rgba_bytes(pixels.size)),
                  [&] { copy_pixels(HostRgba::packed(pixels.size, staging_.start()), pixels); });
    upload_.from(buffer_, recorder);
  }

 private:
  Backend* backend_;
  Readback readback_;
  PinnedMemory staging_;
  gl::MappedBuffer buffer_;
  gl::TextureUpload upload_;
  QueueMilestone downloaded_;
};

}  // namespace

std::unique_ptr<Lane> open_pinned_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PinnedInlet, PinnedRoute>(backends, texture);
}

}  // namespace blitlens::opencl
