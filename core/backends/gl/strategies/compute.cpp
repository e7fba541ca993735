// gl-compute: the decoder writes a persistently mapped GL buffer, which compute shaders read in
// place, and the last shader writes the texture. GL is the only API, so the GPU never switches.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/common/staging.hpp"
#include "core/backends/gl/backend.hpp"
#include "core/backends/gl/services.hpp"

namespace blitlens::gl_compute {
namespace {

class MappedUploader {
 public:
  static constexpr bool borrows_from_gl = true;

  explicit MappedUploader(Backend& backend) : backend_(&backend) {}

  static bool reads(Memory /*device_memory*/) { return false; }

  BufferPicture upload(const Frame& frame, Recorder& recorder) {
    const BufferPicture picture = mapped(frame, recorder);
    // The bytes cross the bus while the conversion runs, so this stage takes no time of its own.
    recorder.add(
        {.stage = Stage::copy("read in place", Memory::pinned, Memory::gl, frame.format().bytes()),
         .cpu = Duration{},
         .cpu_start = Clock::now()});
    return picture;
  }

  /// For the deinterlacer, which reads each sample many times.
  BufferPicture upload_to_own_memory(const Frame& frame, Recorder& recorder) {
    BufferPicture picture = mapped(frame, recorder);
    backend_->stream().time(
        Stage::copy("upload", Memory::pinned, Memory::gl, frame.format().bytes()), recorder,
        [&] { picture = backend_->fetch(picture, 0, on_device_); });
    return picture;
  }

 private:
  /// The frame where its decoder wrote it, or else a copy in this path's own mapped buffer.
  BufferPicture mapped(const Frame& frame, Recorder& recorder) {
    if (frame.pinned_for == Memory::gl) {
      if (const auto found = backend_->frame_memory().find(std::get<HostPicture>(frame.picture))) {
        return *found;
      }
    }
    const MappedMemory& staging = staging_.reserve(frame.format().bytes());
    stage(frame, staging.on_host(), recorder);
    return BufferPicture::packed(frame.format(), staging.start());
  }

  Backend* backend_;
  GrowingBuffer<MappedMemory> staging_;
  GrowingBuffer<DeviceMemory> on_device_;
};

class ImageSink {
 public:
  ImageSink(const Backend& /*backend*/, const gl::Texture& texture) : texture_(&texture) {}

  void deliver(Recorder& /*recorder*/, const auto& draw) { draw(Target(texture_)); }

 private:
  const gl::Texture* texture_;
};

}  // namespace

std::unique_ptr<TransferPath> open_texture_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, MappedUploader, ImageSink>(backends, texture);
}

}  // namespace blitlens::gl_compute
