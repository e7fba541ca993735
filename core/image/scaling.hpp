#pragma once

#include <cstdint>

#include "core/image/geometry.hpp"

// Maps places between two pictures that show the same scene at different sizes.
namespace blitlens {

/// The pixel of a picture of size `to` that lies under the centre of a pixel of one of size `from`.
constexpr Point scaled_pixel(Point pixel, Size from, Size to) {
  const auto along = [](std::int64_t place, std::int64_t before, std::int64_t after) {
    return static_cast<int>(((2 * place) + 1) * after / (2 * before));
  };
  return {along(pixel.x, from.width, to.width), along(pixel.y, from.height, to.height)};
}

/// The smallest rectangle of a picture of size `to` that covers a rectangle inside one of size
/// `from`.
constexpr Rect scaled_rect(const Rect& rect, Size from, Size to) {
  const auto down = [](std::int64_t place, int before, int after) {
    return static_cast<int>(place * after / before);
  };
  const auto up = [](std::int64_t place, int before, int after) {
    return static_cast<int>(((place * after) + before - 1) / before);
  };
  const int left = down(rect.x, from.width, to.width);
  const int top = down(rect.y, from.height, to.height);
  return {left,
          top,
          {up(rect.x + rect.size.width, from.width, to.width) - left,
           up(rect.y + rect.size.height, from.height, to.height) - top}};
}

}  // namespace blitlens
