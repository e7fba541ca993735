#include "core/image/image.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"

namespace blitlens {

Image upright(const Image& stored, Orientation orientation) {
  const Size size = orientation.upright(stored.size());
  Image result(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point from = orientation.stored_point({x, y}, stored.size());
      std::ranges::copy(stored.at(from.x, from.y), result.at(x, y).begin());
    }
  }
  return result;
}

Difference largest_difference(const Image& a, const Image& b) {
  if (a.size() != b.size()) {
    throw Error("cannot compare a {}x{} image with a {}x{} one", a.size().width, a.size().height,
                b.size().width, b.size().height);
  }
  Difference largest;
  const int row_bytes = a.size().width * rgba_pixel_bytes;
  for (int y = 0; y < a.size().height; ++y) {
    const std::uint8_t* row_a = a.at(0, y).data();
    const std::uint8_t* row_b = b.at(0, y).data();
    const auto levels_at = [&](int i) { return std::abs(row_a[i] - row_b[i]); };
    // Find the row's maximum first and its position afterwards, so that this loop vectorises.
    int levels = 0;
    for (int i = 0; i < row_bytes; ++i) {
      levels = std::max(levels, levels_at(i));
    }
    for (int i = 0; levels > largest.levels; ++i) {
      if (levels_at(i) == levels) {
        largest = {levels, i / rgba_pixel_bytes, y, i % rgba_pixel_bytes};
      }
    }
  }
  return largest;
}

}  // namespace blitlens
