#include "tests/support/exact_image.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace blitlens::test {
namespace {

ExactImage values_from(const cv::Mat& pixels) {
  const double full_scale = pixels.depth() == CV_8U ? 255 : 65535;
  cv::Mat doubles;
  pixels.convertTo(doubles, CV_64F, pixels.depth() == CV_32F ? 1 : 1 / full_scale);
  return {{pixels.cols, pixels.rows}, [&](int x, int y) {
            const double* own = doubles.ptr<double>(y, x);
            return pixels.channels() == 1 ? ExactImage::Pixel{*own, *own, *own, 1}
                                          : ExactImage::Pixel{own[0], own[1], own[2], own[3]};
          }};
}

}  // namespace

ExactImage::ExactImage(const Image& image)
    : ExactImage(image.size(), [&](int x, int y) {
        Pixel pixel{};
        std::ranges::transform(image.at(x, y), pixel.begin(),
                               [](int level) { return level / 255.0; });
        return pixel;
      }) {}

ExactImage::ExactImage(const cv::Mat& pixels) : ExactImage(values_from(pixels)) {}

ExactImage ExactImage::clipped() const {
  ExactImage result = *this;
  for (Pixel& pixel : result.pixels_) {
    for (double& value : pixel) {
      value = std::clamp(value, 0.0, 1.0);
    }
  }
  return result;
}

Image ExactImage::to_image() const {
  Image image(size_);
  for (int y = 0; y < size_.height; ++y) {
    for (int x = 0; x < size_.width; ++x) {
      std::ranges::transform(at(x, y), image.at(x, y).begin(), [](double value) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
      });
    }
  }
  return image;
}

std::string first_mismatch(const ExactImage& actual, const ExactImage& expected, double tolerance) {
  const auto [width, height] = expected.size();
  if (actual.size() != expected.size()) {
    return fmt::format("the size is not {}x{}", width, height);
  }
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (std::size_t c = 0; c < 4; ++c) {
        const double found = actual.at(x, y).at(c);
        const double right = expected.at(x, y).at(c);
        if (found != right && !(std::abs(found - right) <= tolerance) &&
            !(std::isnan(found) && std::isnan(right))) {
          return fmt::format("{} at {},{} of {}x{} is {}, and should be within {} of {}",
                             std::string_view("RGBA")[c], x, y, width, height, found, tolerance,
                             right);
        }
      }
    }
  }
  return {};
}

}  // namespace blitlens::test
