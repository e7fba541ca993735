// opencv-umat: the conventional OpenCV approach, and the baseline for the other strategies. It is
// Mat::copyTo(UMat), stock cv:: calls, UMat::copyTo(Mat), and an upload through GL.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/opencv/uploader.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/image/mat.hpp"

namespace blitlens::opencv {
namespace {

class UMatSink {
 public:
  UMatSink(Backend& backend, const gl::Texture& texture)
      : backend_(&backend), format_(texture.format()), upload_(texture) {
    backend.bind();
    device_.create(cv_size(format_.size), cv_type(format_));
  }

  void deliver(Recorder& recorder, const auto& draw) {
    draw(device_);
    // copyTo would wait for the kernels anyway. Waiting here keeps that out of its timing.
    recorder.time(Stage::wait("kernels done"), [] { cv::ocl::finish(); });
    backend_->stream().time(Stage::copy("download", Memory::opencl, Memory::host, format_.bytes()),
                            recorder, [&] { device_.copyTo(host_); });
    upload_.from(HostPixels::packed(format_, host_.data), recorder);
  }

 private:
  Backend* backend_;
  PictureFormat format_;
  cv::UMat device_;
  cv::Mat host_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<TransferPath> open_umat_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, UMatUploader, UMatSink>(backends, texture);
}

}  // namespace blitlens::opencv
