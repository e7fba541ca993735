// cuda-pinned: the fastest strategy that copies through the host. GL does not know that
// cudaMallocHost memory is pinned, and would copy it again. Instead, GL allocates a persistently
// mapped PBO and CUDA pins it, so the download and the upload are one DMA each. It needs no
// interop.
//
// NVIDIA's driver cannot pin what another vendor's driver has mapped, as on a hybrid laptop. The
// download then goes to CUDA's own pinned memory, and the CPU copies that into the PBO.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cuda/uploaders.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cuda {
namespace {

using HostRegistration = Owned<void, cudaHostUnregister>;

HostRegistration pin(const gl::MappedBuffer& buffer) {
  const HostPixels& pixels = buffer.pixels();
  const cudaError_t status =
      cudaHostRegister(pixels.plane.start, buffer.format().bytes(), cudaHostRegisterDefault);
  HostRegistration registration(status == cudaSuccess ? pixels.plane.start : nullptr);
  check(status, "cudaHostRegister");
  return registration;
}

class PinnedSink {
 public:
  PinnedSink(Backend& backend, const gl::Texture& texture)
      : backend_(&backend),
        device_(texture.format().bytes()),
        buffer_(texture.format(), gl::HostAccess::read_write),
        upload_(texture) {
    if (refusal_from([this] { registration_ = pin(buffer_); })) {
      staging_.emplace(texture.format().bytes());
    }
  }

  void deliver(Recorder& recorder, const auto& draw) {
    const HostPixels host = download_target();
    const std::size_t bytes = buffer_.format().bytes();
    draw(DevicePixels::packed(buffer_.format(), device_.start()));

    Stream& stream = backend_->download_stream();
    stream.wait_for(backend_->stream());
    stream.time(Stage::copy("download", Memory::cuda, Memory::pinned, bytes), recorder,
                [&] { stream.copy(device_.start(), host.plane.start, bytes); });
    downloaded_.set(stream);
  }

  const DeviceFence& fence() const { return downloaded_; }

  void finish(Recorder& recorder) {
    if (staging_) {
      const PictureFormat& format = buffer_.format();
      recorder.time(Stage::copy("to PBO", Memory::pinned, Memory::pinned, format.bytes()),
                    [&] { copy_pixels(download_target(), buffer_.pixels(), format.pixel); });
    }
    upload_.from(buffer_, recorder);
  }

 private:
  HostPixels download_target() const {
    return staging_ ? HostPixels::packed(buffer_.format(), staging_->start()) : buffer_.pixels();
  }

  Backend* backend_;
  DeviceMemory device_;
  gl::MappedBuffer buffer_;
  HostRegistration registration_;
  std::optional<PinnedMemory> staging_;  // only if the PBO could not be registered
  gl::TextureUpload upload_;
  StreamFence downloaded_;
};

}  // namespace

std::unique_ptr<TransferPath> open_pinned_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, PinnedUploader, PinnedSink>(backends, texture);
}

}  // namespace blitlens::cuda
