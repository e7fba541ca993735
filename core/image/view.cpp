#include "core/image/view.hpp"

#include <cstring>

namespace blitlens {

void copy_planes(const HostPicture& source, const HostPicture& target) {
  for (int plane = 0; plane < source.format.pixel.plane_count(); ++plane) {
    const PlaneExtent extent = source.format.extent(plane);
    const auto& from = source.planes.at(plane);
    const auto& to = target.planes.at(plane);
    for (std::size_t y = 0; y < extent.rows; ++y) {
      std::memcpy(to.row(y), from.row(y), extent.row_bytes);
    }
  }
}

}  // namespace blitlens
