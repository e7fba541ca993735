#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <opencv2/core.hpp>

#include "core/image/geometry.hpp"
#include "core/image/view.hpp"

namespace blitlens {

using Rgba = std::array<std::uint8_t, rgba_pixel_bytes>;

/// Pixels of any packed or grey format in pageable host memory, without padding.
class HostImage {
 public:
  explicit HostImage(const PictureFormat& format) : format_(format), bytes_(format.bytes()) {}

  const PictureFormat& format() const { return format_; }
  HostPixels view() { return HostPixels::packed(format_, bytes_.data()); }

 private:
  PictureFormat format_;
  std::vector<std::uint8_t> bytes_;
};

/// RGBA8 pixels in pageable host memory, top row first, without padding.
class Image {
 public:
  Image() = default;
  explicit Image(Size size) : size_(size), bytes_(rgba_bytes(size)) {}

  Size size() const { return size_; }
  std::span<const std::uint8_t> bytes() const { return bytes_; }
  HostPixels view() { return HostPixels::packed({.size = size_}, bytes_.data()); }

  std::span<const std::uint8_t, rgba_pixel_bytes> at(int x, int y) const {
    return bytes().subspan(offset(x, y)).first<rgba_pixel_bytes>();
  }
  std::span<std::uint8_t, rgba_pixel_bytes> at(int x, int y) {
    return std::span(bytes_).subspan(offset(x, y)).first<rgba_pixel_bytes>();
  }

  Rgba pixel(Point point) const {
    const auto levels = at(point.x, point.y);
    return {levels[0], levels[1], levels[2], levels[3]};
  }

  bool operator==(const Image&) const = default;

 private:
  std::size_t offset(int x, int y) const {
    return ((static_cast<std::size_t>(y) * size_.width) + x) * rgba_pixel_bytes;
  }

  Size size_;
  std::vector<std::uint8_t> bytes_;
};

Image upright(const Image& stored, Orientation orientation);

/// The largest difference between two images of one size, and where it first occurs.
struct Difference {
  int levels = 0;
  int x = 0;
  int y = 0;
  int channel = 0;
};

Difference largest_difference(const Image& a, const Image& b);
/// For images of one type, in units of `level`. NaN equals only NaN.
Difference largest_difference(const cv::Mat& a, const cv::Mat& b, double level = 1);

}  // namespace blitlens
