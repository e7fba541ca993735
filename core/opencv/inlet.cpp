#include "core/opencv/inlet.hpp"

#include "core/image/mat.hpp"

namespace blitlens::opencv {

const UMatPicture& UMatInlet::admit(const Frame& frame, Recorder& recorder) {
  const auto& source = std::get<HostPicture>(frame.picture);
  picture_.format = source.format;
  backend_->bind();
  backend_->time(Stage::copy("upload", Memory::host, Memory::opencl, source.format.bytes()),
                 recorder, [&] {
                   for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
                     as_mat(source, plane).copyTo(picture_.planes.at(plane));
                   }
                 });
  return picture_;
}

}  // namespace blitlens::opencv
