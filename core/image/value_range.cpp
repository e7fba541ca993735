#include "core/image/value_range.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace blitlens {
namespace {

/// The first channel's finite values on a grid of at most 256 by 256 pixels, in increasing order.
std::vector<double> sorted_samples(const cv::Mat& pixels, const WorkingFormat& format) {
  // Odd steps, so that the grid does not fall into step with a pattern such as a Bayer mosaic.
  const int across = divide_up(pixels.cols, 256) | 1;
  const int down = divide_up(pixels.rows, 256) | 1;
  std::vector<double> samples;
  cv::Mat row;
  for (int y = 0; y < pixels.rows; y += down) {
    pixels.row(y).convertTo(row, CV_64F);
    for (int x = 0; x < pixels.cols; x += across) {
      if (const double value = *row.ptr<double>(0, x); std::isfinite(value)) {
        samples.push_back(source_value(value, format));
      }
    }
  }
  std::ranges::sort(samples);
  return samples;
}

/// The finite range without stray values that would take up nearly all of it: hot pixels, and the
/// top code, with which some depth cameras mark "no data".
std::optional<ValueRange> range_without_strays(const cv::Mat& pixels, const WorkingFormat& format) {
  const std::optional<ValueRange> all = finite_range(pixels, format);
  if (!all || format.pixel.depth == 8) {
    return all;
  }
  std::vector<double> samples = sorted_samples(pixels, format);
  if (!format.pixel.is_float) {
    std::erase(samples, format.full_scale);
  }
  if (samples.empty()) {
    return all;
  }
  const std::size_t strays = samples.size() / 1000;
  const ValueRange bulk{samples[strays], samples[samples.size() - 1 - strays]};
  const double width = bulk.high - bulk.low;
  return width > 0 && width < (all->high - all->low) / 5 ? bulk : all;
}

}  // namespace

double to_source_values(const WorkingFormat& format) {
  return format.full_scale / (format.pixel.is_float ? 1 : (1 << format.pixel.depth) - 1);
}

double source_value(double stored, const WorkingFormat& format) {
  return value_at_fraction(stored * to_source_values(format) / format.full_scale, format);
}

double value_at_fraction(double of_full_scale, const WorkingFormat& format) {
  const double value = of_full_scale * format.full_scale;
  return has_whole_values(format) ? std::round(value) : value;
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
  return ValueRange{source_value(range.low, format), source_value(range.high, format)};
}

std::optional<ValueRange> fitted_range(RangeFit fit, const cv::Mat& pixels,
                                       const WorkingFormat& format) {
  if (fit == RangeFit::off) {
    return std::nullopt;
  }
  if (fit == RangeFit::if_needed) {
    const Visibility seen = visibility(full_range(format), pixels, format);
    if (!seen.is_faint && seen.clipped < 0.25) {
      return std::nullopt;
    }
  }
  const std::optional<ValueRange> found =
      fit == RangeFit::always ? finite_range(pixels, format) : range_without_strays(pixels, format);
  if (!found || found->low < found->high) {
    return found;
  }
  // A picture of one value keeps its grey if the full range holds that value.
  const double value = found->low;
  if (value >= 0 && value <= format.full_scale) {
    return std::nullopt;
  }
  return ValueRange{value - std::abs(value), value + std::abs(value)};
}

Visibility visibility(const ValueRange& range, const cv::Mat& pixels, const WorkingFormat& format) {
  const std::optional<ValueRange> found = range_without_strays(pixels, format);
  if (!found) {
    return {};
  }
  const double width = range.high - range.low;
  const bool is_measurement = holds_measurements(format);
  const bool is_black = found->high - range.low < width / (is_measurement ? 4 : 8);
  const bool is_plain = is_measurement && found->high - found->low < width / 16;

  std::vector<double> samples = sorted_samples(pixels, format);
  std::erase(samples, 0.0);
  const auto outside = std::ranges::count_if(
      samples, [&](double value) { return value < range.low || value > range.high; });
  return {
      .clipped = static_cast<double>(outside) / std::max(static_cast<double>(samples.size()), 1.0),
      .is_faint = found->low < found->high && (is_black || is_plain)};
}

}  // namespace blitlens
