#include "core/backends/opencv/uploader.hpp"

#include "core/backends/opencv/umat_view.hpp"
#include "core/image/mat.hpp"

namespace blitlens::opencv {
namespace {

UMatPicture as_umats(const OpenClPicture& source) {
  UMatPicture wrapped{source.format};
  for (int index = 0; index < source.format.pixel.plane_count(); ++index) {
    const Plane<OpenClAddress>& plane = source.planes.at(index);
    const PlaneExtent extent = source.format.extent(index);
    const std::size_t end = plane.row(extent.rows - 1).offset + extent.row_bytes;
    wrapped.planes.at(index) = region_of(
        adopt_buffer(std::get<cl_mem>(plane.start.base), end), plane.start.offset, plane.pitch,
        cv_size(source.format.plane_size(index)), cv_type(source.format, index));
  }
  return wrapped;
}

}  // namespace

UMatPicture UMatUploader::upload(const Frame& frame, Recorder& recorder) {
  backend_->bind();
  if (const auto* on_device = std::get_if<OpenClPicture>(&frame.picture)) {
    return as_umats(*on_device);
  }
  const auto& source = std::get<HostPicture>(frame.picture);
  picture_.format = source.format;
  backend_->stream().time(
      Stage::copy("upload", Memory::host, Memory::opencl, source.format.bytes()), recorder, [&] {
        for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
          as_mat(source, plane).copyTo(picture_.planes.at(plane));
        }
      });
  return picture_;
}

}  // namespace blitlens::opencv
