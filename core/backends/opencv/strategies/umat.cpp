// opencv-umat: the conventional OpenCV approach, and the baseline for the other strategies. It is
// Mat::copyTo(UMat), stock cv:: calls, UMat::copyTo(Mat), and an upload through GL.
#include "core/backends/common/composed_path.hpp"
#include "core/backends/opencv/uploader.hpp"
#include "core/gl/texture_upload.hpp"

namespace blitlens::opencv {
namespace {

class UMatSink {
 public:
  UMatSink(Backend& backend, const gl::Texture& texture)
      : backend_(&backend), size_(texture.size()), upload_(texture) {
    backend.bind();
    device_.create(size_.height, size_.width, CV_8UC4);
  }

  void deliver(Recorder& recorder, const auto& draw) {
    draw(device_);
    // copyTo would wait for the kernels anyway. Waiting here keeps that out of its timing.
    recorder.time(Stage::wait("kernels done"), [] { cv::ocl::finish(); });
    backend_->stream().time(
        Stage::copy("download", Memory::opencl, Memory::host, rgba_bytes(size_)), recorder,
        [&] { device_.copyTo(host_); });
    upload_.from(HostRgba::packed(size_, host_.data), recorder);
  }

 private:
  Backend* backend_;
  Size size_;
  cv::UMat device_;
  cv::Mat host_;
  gl::TextureUpload upload_;
};

}  // namespace

std::unique_ptr<TransferPath> open_umat_path(Backends& backends, const gl::Texture& texture) {
  return compose_path<Backend, UMatUploader, UMatSink>(backends, texture);
}

}  // namespace blitlens::opencv
