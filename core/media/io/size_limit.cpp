#include "core/media/io/size_limit.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/base/error.hpp"

namespace blitlens {

bool is_within_limits(Size size) {
  // The rule of av_image_check_size: a padded picture's bytes, at 8 a pixel, must fit an int.
  constexpr int padding = 128;
  return std::max(size.width, size.height) <= longest_side &&
         std::int64_t{8} * (size.width + padding) * (size.height + padding) <
             std::numeric_limits<int>::max();
}

void check_size(Size size) {
  if (std::max(size.width, size.height) > longest_side) {
    throw Error("a {}x{} picture is beyond the limit of {}x{}", size.width, size.height,
                longest_side, longest_side);
  }
  if (!is_within_limits(size)) {
    throw Error("a {}x{} picture is beyond FFmpeg's limit of 264 megapixels", size.width,
                size.height);
  }
}

}  // namespace blitlens
