#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/filters/kernels/parameters.h"
#include "core/filters/point_op.hpp"
#include "core/filters/user_kernels/kernel_build.hpp"

/// The operations that backends execute: filters with their parameters resolved. Each reads a
/// working image and writes a separate one of the same size. The sizes of sliding windows are odd,
/// and borders are handled as in the OpenCV function that each comment names.
namespace blitlens::ops {

/// The weights of a separable blur along one axis, for the float kernels. Copies share them.
struct LineWeights {
  static LineWeights from(std::vector<float> taps);

  std::shared_ptr<const std::vector<float>> whole;
  /// For samples of half the resolution: as if each were repeated, blurred, and averaged in pairs.
  std::shared_ptr<const std::vector<float>> halved;
};

/// cv::sepFilter2D with the taps of cv::getGaussianKernel, on all four channels.
struct Gaussian {
  static constexpr int max_size = (2 * kernels::largest_radius) + 1;

  /// If `sigma` is 0, it is derived from the size, as in OpenCV.
  static Gaussian make(int size, double sigma);

  int size = 0;
  double sigma = 0;
  kernels::Taps taps{};
  LineWeights weights;
};

/// cv::blur, on all four channels.
struct Box {
  static constexpr int max_size = Gaussian::max_size;

  static Box make(int size);

  int size = 0;
  LineWeights weights;
};

/// cv::filter2D with 1 + 4 * amount in the centre, and -amount at its four sides. Keeps alpha.
struct Sharpen {
  /// The 3x3 weights in row-major order.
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

/// A filter that is written once for every backend, in kernels/stencils.h. Keeps alpha.
struct StencilKernel {
  /// Throws if there are more values than a kernel takes.
  static StencilKernel make(int number, std::span<const double> values);

  int number = 0;  ///< a kernels::Stencil
  kernels::StencilValues values{};
};

/// The mean of each square block, on all four channels. The blocks start at the top left corner of
/// the upright picture. Every backend runs it with the float kernels, in any working format.
struct Pixelate {
  static constexpr int max_size = 1024;

  int size = 0;
};

struct UserKernel {
  SharedKernelBuild build;
  std::vector<float> arguments;  ///< the kernel's arguments after `frame`, in order
  bool takes_floats = false;     ///< its pixels are four floats, and not RGBA8
};

}  // namespace blitlens::ops

namespace blitlens {

using Operation = std::variant<ops::PointOp, ops::Gaussian, ops::Box, ops::Sharpen, ops::Sobel,
                               ops::Median, ops::Bilateral, ops::Morphology, ops::StencilKernel,
                               ops::Pixelate, ops::UserKernel>;

namespace ops {
/// Null unless the operation is a separable blur.
const LineWeights* weights_of(const Operation& operation);
/// How far from a pixel the operation reads, at most. Empty if it needs the whole picture.
std::optional<int> reach_of(const Operation& operation);
}  // namespace ops

}  // namespace blitlens
