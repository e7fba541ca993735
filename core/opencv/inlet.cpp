#include "core/opencv/inlet.hpp"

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

}  // namespace

const UMatPicture& UMatInlet::admit(const Frame& frame, Recorder& recorder) {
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

}  // namespace blitlens::opencv
