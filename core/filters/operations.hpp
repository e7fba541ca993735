#pragma once

#include <array>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "core/filters/kernel_build.hpp"
#include "core/filters/kernels/parameters.h"
#include "core/filters/recolour.hpp"

/// What backends execute: filters with their parameters worked out. Each reads RGBA8 and writes
/// RGBA8 of the same size elsewhere. Sizes are odd, and borders are those of the OpenCV call named.
namespace blitlens::ops {

/// The taps of cv::getGaussianKernel through cv::sepFilter2D, on all four channels.
struct Gaussian {
  static constexpr int max_size = (2 * kernels::largest_radius) + 1;

  /// A `sigma` of 0 follows from the size, as in OpenCV.
  static Gaussian make(int size, double sigma);

  int size = 0;
  double sigma = 0;
  kernels::Taps taps{};
};

/// cv::blur, on all four channels.
struct Box {
  static constexpr int max_size = Gaussian::max_size;

  int size = 0;
};

/// cv::filter2D with 1 + 4 * amount in the centre, and -amount at its four sides. Keeps alpha.
struct Sharpen {
  /// Row by row.
  std::array<float, 9> weights() const {
    return {0, -amount, 0, -amount, 1 + (4 * amount), -amount, 0, -amount, 0};
  }

  float amount = 1;
};

/// Per colour channel, `gain` times the length of cv::Sobel's 3x3 gradient. Keeps alpha.
struct Sobel {
  float gain = 1;
};

/// cv::medianBlur of size 3 or 5, on all four channels.
struct Median {
  int size = 0;
};

/// cv::bilateralFilter on the colour channels. Keeps alpha.
struct Bilateral {
  static constexpr int max_size = 31;

  kernels::Bilateral constants() const;

  int size = 0;
  double sigma_colour = 0;
  double sigma_space = 0;
};

/// cv::dilate or cv::erode with a square, on all four channels.
struct Morphology {
  static constexpr int max_size = (2 * kernels::largest_morphology_radius) + 1;

  int size = 0;
  bool erodes = false;
};

/// A filter that is written once for every backend, in filters/formulas. Keeps alpha.
struct Formula {
  /// Throws if there are more values than a kernel takes.
  static Formula make(int number, std::span<const double> values);

  int number = 0;  ///< as in "listed/formula_numbers.hpp"
  kernels::FormulaValues values{};
};

struct UserKernel {
  SharedKernelBuild build;
  std::vector<float> arguments;  ///< those after `frame`, in order
};

}  // namespace blitlens::ops

namespace blitlens {

using Operation =
    std::variant<ops::Recolour, ops::Gaussian, ops::Box, ops::Sharpen, ops::Sobel, ops::Median,
                 ops::Bilateral, ops::Morphology, ops::Formula, ops::UserKernel>;

}  // namespace blitlens
