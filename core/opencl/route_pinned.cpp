// opencl-pinned: transfers through pinned memory on a queue of their own, then a mapped PBO. Each
// API pins only for itself, so the CPU still copies from the one's memory to the other's.
#include <cstring>

#include "core/backend/composed_lane.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/opencl/inlets.hpp"
#include "core/opencl/lanes.hpp"
#include "core/opencl/readback.hpp"

namespace blitlens::opencl {
namespace {

class PinnedRoute {
 public:
  PinnedRoute(Backend& backend, const gl::Texture& texture)
      : queue_(&backend.transfer_queue()),
        bytes_(rgba_bytes(texture.size())),
        readback_(backend, texture.size()),
        staging_(backend.device(), *queue_, bytes_),
        buffer_(texture.size()),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(readback_.target());
    readback_.download(*queue_, staging_.start(), Memory::pinned, recorder);
    recorder.time(Stage::copy("to PBO", Memory::pinned, Memory::pinned, bytes_),
                  [&] { std::memcpy(buffer_.pixels().plane.start, staging_.start(), bytes_); });
    upload_.from(buffer_, recorder);
  }

 private:
  Queue* queue_;
  std::size_t bytes_;
  Readback readback_;
  PinnedMemory staging_;
  gl::MappedBuffer buffer_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<Lane> open_pinned_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PinnedInlet, PinnedRoute>(backends, texture);
}

}  // namespace blitlens::opencl
