#pragma once

#include <cstddef>

namespace blitlens {

struct Size {
  int width = 0;
  int height = 0;

  constexpr std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  constexpr Size transposed() const { return {height, width}; }
  bool operator==(const Size&) const = default;
};

struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  Size size;

  constexpr bool contains(Point point) const {
    return point.x >= x && point.x < x + size.width && point.y >= y && point.y < y + size.height;
  }
  bool operator==(const Rect&) const = default;
};

struct Ratio {
  int numerator = 1;
  int denominator = 1;

  constexpr double value() const { return static_cast<double>(numerator) / denominator; }
  bool operator==(const Ratio&) const = default;
};

/// The transform that makes a stored picture upright: first the transposition, then the flips.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;

  constexpr Size upright(Size stored) const { return transpose ? stored.transposed() : stored; }
  /// Maps a pixel of the upright picture to its position in the stored picture.
  constexpr Point stored_point(Point seen, Size stored) const {
    const Size size = upright(stored);
    const int across = flip_x ? size.width - 1 - seen.x : seen.x;
    const int down = flip_y ? size.height - 1 - seen.y : seen.y;
    return transpose ? Point{down, across} : Point{across, down};
  }
  bool operator==(const Orientation&) const = default;
};

constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace blitlens
