#include "core/image/value_range.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace blitlens {

double to_source_values(const WorkingFormat& format) {
  return format.full_scale / (format.pixel.is_float ? 1 : (1 << format.pixel.depth) - 1);
}

std::optional<ValueRange> finite_range(const cv::Mat& pixels, const WorkingFormat& format) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  ValueRange range{infinity, -infinity};
  cv::Mat samples;
  for (int channel = 0; channel < std::min(pixels.channels(), 3); ++channel) {
    cv::extractChannel(pixels, samples, channel);
    cv::Mat is_finite;
    if (format.pixel.is_float) {
      constexpr double largest = std::numeric_limits<float>::max();
      is_finite = (samples >= -largest) & (samples <= largest);
      if (cv::countNonZero(is_finite) == 0) {
        continue;
      }
      samples.setTo(0, ~is_finite);
    }
    ValueRange own;
    cv::minMaxIdx(samples, &own.low, &own.high, nullptr, nullptr, is_finite);
    range = {std::min(range.low, own.low), std::max(range.high, own.high)};
  }
  if (range.low > range.high) {
    return std::nullopt;
  }
  const auto in_source = [&](double stored) {
    const double value = stored * to_source_values(format);
    return format.pixel.is_float ? value : std::round(value);
  };
  return ValueRange{in_source(range.low), in_source(range.high)};
}

}  // namespace blitlens
