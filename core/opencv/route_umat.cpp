// opencv-umat: the usual way, and the baseline for the others. Mat::copyTo(UMat), stock cv:: calls,
// UMat::copyTo(Mat), and an upload through GL.
#include "core/backend/composed_lane.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/opencv/backend.hpp"
#include "core/opencv/lanes.hpp"

namespace blitlens::opencv {
namespace {

cv::Mat plane_as_mat(const HostPicture& picture, int plane) {
  const PixelFormat& pixel = picture.format.pixel;
  const Size size = picture.format.plane_size(plane);
  const int channels =
      static_cast<int>(picture.format.extent(plane).row_bytes) / size.width / pixel.sample_bytes();
  const auto [start, pitch] = picture.planes.at(plane);
  return {size.height, size.width,
          CV_MAKETYPE(pixel.sample_bytes() == 1 ? CV_8U : CV_16U, channels), start, pitch};
}

class UMatInlet {
 public:
  explicit UMatInlet(Backend& backend) : backend_(&backend) {}

  const UMatPicture& admit(const Frame& frame, Recorder& recorder) {
    const auto& source = std::get<HostPicture>(frame.picture);
    picture_.format = source.format;
    backend_->bind();
    backend_->time(Stage::copy("upload", Memory::host, Memory::opencl, source.format.bytes()),
                   recorder, [&] {
                     for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
                       plane_as_mat(source, plane).copyTo(picture_.planes.at(plane));
                     }
                   });
    return picture_;
  }

 private:
  Backend* backend_;
  UMatPicture picture_;
};

class UMatRoute {
 public:
  UMatRoute(Backend& backend, const gl::Texture& texture)
      : backend_(&backend), size_(texture.size()), upload_(texture) {
    backend.bind();
    device_.create(size_.height, size_.width, CV_8UC4);
  }

  void deliver(Recorder& recorder, const auto& draw) {
    draw(device_);
    // copyTo would wait for the kernels anyway, and be blamed for their time.
    recorder.time(Stage::wait("kernels done"), [] { cv::ocl::finish(); });
    backend_->time(Stage::copy("download", Memory::opencl, Memory::host, rgba_bytes(size_)),
                   recorder, [&] { device_.copyTo(host_); });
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

std::unique_ptr<Lane> open_umat_lane(Backends& backends, const gl::Texture& texture) {
  return compose_lane<Backend, UMatInlet, UMatRoute>(backends, texture);
}

}  // namespace blitlens::opencv
