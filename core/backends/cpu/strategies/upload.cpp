// cpu-upload: filter into ordinary memory, and let the driver copy it from there.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/cpu/backend.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::cpu {
namespace {

class UploadSink {
 public:
  UploadSink(const Backend& /*backend*/, const gl::Texture& texture)
      : image_(texture.format()), upload_(texture) {}

  void deliver(Recorder& recorder, const auto& draw) {
    draw(image_.view());
    upload_.from(image_.view(), recorder);
  }

 private:
  HostImage image_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<TransferPath> open_upload_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, Uploader, UploadSink>(backends, texture);
}

}  // namespace blitlens::cpu
