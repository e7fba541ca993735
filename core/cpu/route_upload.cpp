// cpu-upload: filter into ordinary memory, and let the driver copy it from there.
#include "core/backend/composed_lane.hpp"
#include "core/cpu/backend.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cpu {
namespace {

class UploadRoute {
 public:
  UploadRoute(const Backend& /*backend*/, const gl::Texture& texture)
      : image_(texture.size()), upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(image_.view());
    upload_.from(image_.view(), recorder);
  }

 private:
  Image image_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<Lane> open_upload_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, Inlet, UploadRoute>(backends, texture);
}

}  // namespace blitlens::cpu
