#include "core/filters/colormap.hpp"

#include <cmath>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"

namespace blitlens {
namespace {

/// Interpolates between the 256 colours of one of OpenCV's maps.
cv::Mat3f opencv_colormap(cv::ColormapTypes type, int count) {
  cv::Mat1b levels(1, 256);
  std::iota(levels.begin(), levels.end(), 0);
  cv::Mat3b bgr;
  cv::applyColorMap(levels, bgr, type);
  cv::Mat3f samples(1, count);
  for (int i = 0; i < count; ++i) {
    const double place = 255.0 * i / (count - 1);
    const int before = std::min(static_cast<int>(place), 254);
    for (int c = 0; c < 3; ++c) {
      samples(i)[c] = static_cast<float>(
          std::lerp(bgr(before)[2 - c], bgr(before + 1)[2 - c], place - before) / 255);
    }
  }
  return samples;
}

/// Moreland's diverging map. Each half is a straight line in the polar form of CIELAB, from a light
/// grey to a blue or a red.
cv::Mat3f coolwarm_colormap(int count) {
  constexpr double middle_magnitude = 88;
  constexpr double end_magnitude = 80;
  constexpr double end_saturation = 1.08;
  // Towards the grey the hue turns, so that the colour changes at an even pace.
  const double turn = end_saturation / std::sin(end_saturation) *
                      std::sqrt(std::pow(middle_magnitude / end_magnitude, 2) - 1);
  cv::Mat3f samples(1, count);
  for (int i = 0; i < count; ++i) {
    const double from_middle = (2.0 * i / (count - 1)) - 1;
    const double share = std::abs(from_middle);
    const double magnitude = std::lerp(middle_magnitude, end_magnitude, share);
    const double chroma = magnitude * std::sin(end_saturation * share);
    const double hue = from_middle < 0 ? -1.1 - (turn * (1 - share)) : 0.5 + (turn * (1 - share));
    samples(i) = cv::Vec3d(magnitude * std::cos(end_saturation * share), chroma * std::cos(hue),
                           chroma * std::sin(hue));
  }
  cv::cvtColor(samples, samples, cv::COLOR_Lab2RGB);
  return samples;
}

}  // namespace

cv::Mat3f colormap_samples(Colormap map, int count) {
  switch (map) {
    case Colormap::turbo:
      return opencv_colormap(cv::COLORMAP_TURBO, count);
    case Colormap::viridis:
      return opencv_colormap(cv::COLORMAP_VIRIDIS, count);
    case Colormap::magma:
      return opencv_colormap(cv::COLORMAP_MAGMA, count);
    case Colormap::coolwarm:
      return coolwarm_colormap(count);
    case Colormap::gray:
    case Colormap::labels:
      break;
  }
  throw Error("this colour map has no table of colours");
}

}  // namespace blitlens
