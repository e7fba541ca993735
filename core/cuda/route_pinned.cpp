// cuda-pinned: the fastest way through the host. GL does not know that cudaMallocHost memory is
// pinned, and would copy it once more. So GL allocates, as a persistently mapped PBO, and CUDA pins
// that: the download is one DMA into it and the upload one DMA out of it. It needs no interop.
#include "core/backend/composed_lane.hpp"
#include "core/cuda/inlets.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cuda {
namespace {

using HostRegistration = Owned<void, cudaHostUnregister>;

HostRegistration pin(const HostRgba& pixels) {
  check_taking("cudaHostRegister", [&] {
    return cudaHostRegister(pixels.plane.start, rgba_bytes(pixels.size), cudaHostRegisterDefault);
  });
  return HostRegistration(pixels.plane.start);
}

class PinnedRoute {
 public:
  PinnedRoute(Backend& backend, const gl::Texture& texture)
      : backend_(&backend),
        device_(rgba_bytes(texture.size())),
        buffer_(texture.size()),
        registration_(pin(buffer_.pixels())),
        upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    const HostRgba& host = buffer_.pixels();
    const std::size_t bytes = rgba_bytes(host.size);
    draw(DeviceRgba::packed(host.size, device_.start()));

    Stream& stream = backend_->download_stream();
    stream.follow(backend_->stream());
    stream.time(Stage::copy("download", Memory::cuda, Memory::pinned, bytes), recorder,
                [&] { stream.copy(device_.start(), host.plane.start, bytes); });
    downloaded_.set(stream);
  }

  const Milestone& milestone() const { return downloaded_; }
  void finish(Recorder& recorder) { upload_.from(buffer_, recorder); }

 private:
  Backend* backend_;
  DeviceMemory device_;
  gl::MappedBuffer buffer_;
  HostRegistration registration_;
  gl::TextureUpload upload_;
  StreamMilestone downloaded_;
};

}  // namespace

std::unique_ptr<Lane> open_pinned_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, PinnedInlet, PinnedRoute>(backends, texture);
}

}  // namespace blitlens::cuda
