// opencl-pbo: the last kernel writes a shared GL buffer, and GL copies that into the texture on
// the device.
#include "core/gl/texture_upload.hpp"
#include "core/opencl/sharing_lane.hpp"

namespace blitlens::opencl {
namespace {

class PboLane final : public SharingLane {
 public:
  PboLane(Backends& backends, const gl::Texture& texture)
      : SharingLane(backends),
        size_(texture.size()),
        buffer_(rgba_bytes(size_)),
        shared_(share_buffer(device(), buffer_, CL_MEM_WRITE_ONLY)),
        upload_(texture) {}
  ~PboLane() override { drain(); }

  void finish(Recorder& recorder) override { upload_.from(buffer_, recorder); }

 private:
  const cl::Memory& shared() const override { return shared_; }
  Target target() const override { return DeviceRgba::packed(size_, {shared_.get()}); }

  Size size_;
  gl::DeviceBuffer buffer_;
  cl::BufferGL shared_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<Lane> open_pbo_lane(Backends& backends, const gl::Texture& texture) {
  return std::make_unique<PboLane>(backends, texture);
}

}  // namespace blitlens::opencl
