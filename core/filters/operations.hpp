#pragma once

#include <string_view>
#include <variant>

#include "core/filters/kernels/parameters.h"

/// What backends execute: filters with their parameters worked out. Each reads RGBA8 and writes
/// RGBA8 of the same size elsewhere. Borders are OpenCV's BORDER_REFLECT_101.
namespace blitlens::ops {

/// The taps of cv::getGaussianKernel, both ways, on all four channels.
struct Gaussian {
  static constexpr std::string_view name = "gaussian";
  static constexpr int max_size = 63;

  /// A `sigma` of 0 follows from the size, as in OpenCV.
  static Gaussian make(int size, double sigma);

  int size = 0;
  double sigma = 0;
  kernels::BlurWeights weights{};
};

/// Per colour channel, `gain` times the length of the 3x3 Sobel gradient. Keeps alpha.
struct Sobel {
  static constexpr std::string_view name = "sobel";
  float gain = 1;
};

/// The weights of cv::COLOR_RGB2GRAY. Keeps alpha.
struct Grayscale {
  static constexpr std::string_view name = "grayscale";
};

/// Keeps alpha.
struct Invert {
  static constexpr std::string_view name = "invert";
};

}  // namespace blitlens::ops

namespace blitlens {

using Operation = std::variant<ops::Gaussian, ops::Sobel, ops::Grayscale, ops::Invert>;

}  // namespace blitlens
