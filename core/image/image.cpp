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
      const int across = orientation.flip_x ? size.width - 1 - x : x;
      const int down = orientation.flip_y ? size.height - 1 - y : y;
      std::ranges::copy(orientation.transpose ? stored.at(down, across) : stored.at(across, down),
                        result.at(x, y).begin());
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
  for (int y = 0; y < a.size().height; ++y) {
    for (int x = 0; x < a.size().width; ++x) {
      for (int channel = 0; channel < rgba_pixel_bytes; ++channel) {
        const int levels = std::abs(a.at(x, y)[channel] - b.at(x, y)[channel]);
        if (levels > largest.levels) {
          largest = {levels, x, y, channel};
        }
      }
    }
  }
  return largest;
}

}  // namespace blitlens
