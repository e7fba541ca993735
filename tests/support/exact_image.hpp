#pragma once

#include <array>
#include <string>
#include <vector>

#include <opencv2/core.hpp>

#include "core/image/image.hpp"

namespace blitlens::test {

/// An RGBA picture in double precision, in which 1 is full scale.
class ExactImage {
 public:
  using Pixel = std::array<double, 4>;

  /// The picture whose pixel at (x, y) is `pixel_at(x, y)`.
  ExactImage(Size size, const auto& pixel_at) : size_(size) {
    pixels_.reserve(size.area());
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        pixels_.push_back(pixel_at(x, y));
      }
    }
  }
  explicit ExactImage(const Image& image);
  /// From grey or RGBA pixels of 8 or 16 bits, or floats.
  explicit ExactImage(const cv::Mat& pixels);

  Size size() const { return size_; }
  const Pixel& at(int x, int y) const {
    return pixels_[(static_cast<std::size_t>(y) * size_.width) + x];
  }

  /// Limited to the range from 0 to 1.
  ExactImage clipped() const;
  /// Clipped, and rounded to 8 bits.
  Image to_image() const;

 private:
  Size size_;
  std::vector<Pixel> pixels_;
};

/// Says where `actual` is further than `tolerance` from `expected`. Empty if it nowhere is. NaN and
/// the infinities match only themselves.
std::string first_mismatch(const ExactImage& actual, const ExactImage& expected, double tolerance);

}  // namespace blitlens::test
