#include "core/filters/operations.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>
#include <type_traits>

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"

namespace blitlens::ops {

LineWeights LineWeights::from(std::vector<float> taps) {
  // A weight of 0 would turn an infinite neighbour into NaN.
  while (taps.front() == 0) {
    taps = {taps.begin() + 1, taps.end() - 1};
  }
  const int radius = static_cast<int>(taps.size() / 2);
  const auto at = [&](int offset) {
    return std::abs(offset) <= radius ? taps[radius + offset] : 0;
  };
  std::vector<float> halved;
  for (int reach = (radius + 1) / 2, i = -reach; i <= reach; ++i) {
    halved.push_back(at(2 * i) + ((at((2 * i) - 1) + at((2 * i) + 1)) / 2));
  }
  return {std::make_shared<std::vector<float>>(std::move(taps)),
          std::make_shared<std::vector<float>>(std::move(halved))};
}

const LineWeights* weights_of(const Operation& operation) {
  if (const auto* gaussian = std::get_if<Gaussian>(&operation)) {
    return &gaussian->weights;
  }
  const auto* box = std::get_if<Box>(&operation);
  return box != nullptr ? &box->weights : nullptr;
}

std::optional<int> reach_of(const Operation& operation) {
  return std::visit(
      []<class Kind>(const Kind& which) -> std::optional<int> {
        if constexpr (std::is_same_v<Kind, PointOp>) {
          // A history of the whole picture stays valid when a region moves.
          return which.needs_previous() ? std::nullopt : std::optional(0);
        } else if constexpr (std::is_same_v<Kind, Sharpen> || std::is_same_v<Kind, Sobel>) {
          return 1;
        } else if constexpr (std::is_same_v<Kind, Pixelate>) {
          return which.size - 1;
        } else if constexpr (requires { which.size; }) {
          return which.size / 2;
        } else {
          return std::nullopt;  // stencils and users' kernels know each pixel's position
        }
      },
      operation);
}

Box Box::make(int size) {
  return {size, LineWeights::from(std::vector(size, 1.0F / static_cast<float>(size)))};
}

Gaussian Gaussian::make(int size, double sigma) {
  Gaussian gaussian{size, sigma};
  const cv::Mat_<float> taps = cv::getGaussianKernel(size, sigma, CV_32F);
  std::copy_n(taps[size / 2], (size / 2) + 1, std::begin(gaussian.taps.at));
  gaussian.weights = LineWeights::from({taps.begin(), taps.end()});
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
