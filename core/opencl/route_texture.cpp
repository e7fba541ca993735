// opencl-texture: the last kernel writes the shared texture itself, as an image. The result is
// never copied.
#include "core/opencl/sharing_lane.hpp"

namespace blitlens::opencl {
namespace {

class TextureLane final : public SharingLane {
 public:
  TextureLane(Backends& backends, const gl::Texture& texture)
      : SharingLane(backends),
        size_(texture.size()),
        shared_(share_texture(device(), texture, CL_MEM_WRITE_ONLY)) {}
  ~TextureLane() override { drain(); }

  void finish(Recorder& /*recorder*/) override {}

 private:
  const cl::Memory& shared() const override { return shared_; }
  Target target() const override { return ImageRgba{shared_.get(), size_}; }

  Size size_;
  cl::ImageGL shared_;
};

}  // namespace

std::unique_ptr<Lane> open_texture_lane(Backends& backends, const gl::Texture& texture) {
  return std::make_unique<TextureLane>(backends, texture);
}

}  // namespace blitlens::opencl
