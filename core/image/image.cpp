#include "core/image/image.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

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
  const auto as_mat = [](const Image& image) {
    return cv::Mat(cv::_InputArray(image.bytes().data(), static_cast<int>(image.bytes().size()))
                       .getMat())
        .reshape(rgba_pixel_bytes, image.size().height);
  };
  return largest_difference(as_mat(a), as_mat(b));
}

Difference largest_difference(const cv::Mat& a, const cv::Mat& b, double level) {
  if (a.size() != b.size() || a.type() != b.type()) {
    throw Error("a {}x{} image cannot be compared with one of {}x{}, or of another type", a.cols,
                a.rows, b.cols, b.rows);
  }
  constexpr double most_levels = 1e9;
  cv::Mat distances;
  cv::absdiff(a.reshape(1), b.reshape(1), distances);
  if (a.depth() == CV_32F) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    cv::patchNaNs(distances, most_levels * level);
    const cv::Mat is_either_a_number = (a.reshape(1) <= infinity) | (b.reshape(1) <= infinity);
    distances.setTo(0, (a.reshape(1) == b.reshape(1)) | ~is_either_a_number);
  }
  double largest = 0;
  cv::Point at;
  cv::minMaxLoc(distances, nullptr, &largest, nullptr, &at);
  return {static_cast<int>(std::lround(std::min(largest / level, most_levels))),
          at.x / a.channels(), at.y, at.x % a.channels()};
}

}  // namespace blitlens
