#include "core/filters/operations.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"

namespace blitlens::ops {

Gaussian Gaussian::make(int size, double sigma) {
  Gaussian gaussian{size, sigma};
  const cv::Mat_<float> taps = cv::getGaussianKernel(size, sigma, CV_32F);
  std::copy_n(taps[size / 2], (size / 2) + 1, std::begin(gaussian.taps.at));
  return gaussian;
}

kernels::Bilateral Bilateral::constants() const {
  const auto scale = [](double sigma) {
    return static_cast<float>(1 / (sigma * std::sqrt(2 * std::numbers::ln2)));
  };
  return {size / 2, scale(sigma_colour), scale(sigma_space)};
}

StencilKernel StencilKernel::make(int number, std::span<const double> values) {
  StencilKernel stencil{number};
  const std::span room(stencil.values.at);
  if (values.size() > room.size()) {
    throw Error("a stencil filter takes up to {} parameters, not {}", room.size(), values.size());
  }
  std::ranges::transform(values, room.begin(),
                         [](double value) { return static_cast<float>(value); });
  return stencil;
}

}  // namespace blitlens::ops
