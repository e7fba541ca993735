#include "core/image/view.hpp"

#include <opencv2/core.hpp>

namespace blitlens {

void copy_planes(const HostPicture& source, const HostPicture& target, Cores cores) {
  // One core cannot fill the memory bus, but waking another takes as long as copying this much.
  constexpr double bytes_per_task = 1 << 20;

  for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
    const PlaneExtent extent = source.format.extent(plane);
    const auto as_mat = [&](const Plane<HostAddress>& bytes) {
      return cv::Mat(static_cast<int>(extent.rows), static_cast<int>(extent.row_bytes), CV_8U,
                     bytes.start, bytes.pitch);
    };
    const cv::Mat from = as_mat(source.planes.at(plane));
    const cv::Mat to = as_mat(target.planes.at(plane));
    if (cores == Cores::one) {
      from.copyTo(to);
      continue;
    }
    cv::parallel_for_(
        cv::Range(0, from.rows),
        [&](const cv::Range& rows) { from.rowRange(rows).copyTo(to.rowRange(rows)); },
        std::max(1.0, static_cast<double>(extent.bytes()) / bytes_per_task));
  }
}

void copy_pixels(const HostPixels& source, const HostPixels& target, const PixelFormat& pixel) {
  const PictureFormat format{pixel, source.size};
  copy_planes({format, {source.plane}}, {format, {target.plane}});
}

}  // namespace blitlens
