#include "core/image/channel_statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/image/value_range.hpp"

namespace blitlens {
namespace {

/// Running totals of a channel. They hold squared distances from the mean, since a plain sum of
/// squares would lose a small spread around a large value.
struct Moments {
  double count = 0;
  double mean = 0;
  double squared_distances = 0;
  double minimum = std::numeric_limits<double>::infinity();
  double maximum = -std::numeric_limits<double>::infinity();
  std::int64_t nan_count = 0;

  void add(const Moments& other) {
    nan_count += other.nan_count;
    if (other.count == 0) {
      return;
    }
    const double distance = other.mean - mean;
    const double share = other.count / (count + other.count);
    squared_distances += other.squared_distances + (distance * distance * count * share);
    mean += distance * share;
    count += other.count;
    minimum = std::min(minimum, other.minimum);
    maximum = std::max(maximum, other.maximum);
  }
};

/// Counts each level first, so that it is converted to the source's value only once.
template <class Sample>
std::vector<Moments> moments_of_levels(const cv::Mat& pixels, const WorkingFormat& format) {
  constexpr std::size_t levels = std::size_t{1} << (8 * sizeof(Sample));
  const auto channels = static_cast<std::size_t>(pixels.channels());
  std::vector<std::uint32_t> counts(channels * levels);
  for (int y = 0; y < pixels.rows; ++y) {
    const auto* sample = pixels.ptr<Sample>(y);
    for (int x = 0; x < pixels.cols; ++x) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        ++counts[(channel * levels) + *sample++];
      }
    }
  }
  std::vector<Moments> moments(channels);
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0) {
      const double value = source_value(static_cast<double>(index % levels), format);
      moments[index / levels].add({static_cast<double>(counts[index]), value, 0, value, value});
    }
  }
  return moments;
}

Moments moments_of_float_row(const cv::Mat& row, int channel, double scale) {
  const auto value_at = [&](int x) { return row.ptr<float>(0, x)[channel] * scale; };
  Moments moments;
  double sum = 0;
  for (int x = 0; x < row.cols; ++x) {
    if (const double value = value_at(x); std::isfinite(value)) {
      sum += value;
      ++moments.count;
      moments.minimum = std::min(moments.minimum, value);
      moments.maximum = std::max(moments.maximum, value);
    } else if (std::isnan(value)) {
      ++moments.nan_count;
    }
  }
  moments.mean = sum / std::max(moments.count, 1.0);
  for (int x = 0; x < row.cols; ++x) {
    if (const double distance = value_at(x) - moments.mean; std::isfinite(distance)) {
      moments.squared_distances += distance * distance;
    }
  }
  return moments;
}

std::vector<Moments> moments_of(const cv::Mat& pixels, const WorkingFormat& format) {
  if (!format.pixel.is_float) {
    return format.pixel.depth == 8 ? moments_of_levels<std::uint8_t>(pixels, format)
                                   : moments_of_levels<std::uint16_t>(pixels, format);
  }
  std::vector<Moments> moments(pixels.channels());
  for (int y = 0; y < pixels.rows; ++y) {
    for (int channel = 0; channel < pixels.channels(); ++channel) {
      moments[channel].add(moments_of_float_row(pixels.row(y), channel, to_source_values(format)));
    }
  }
  return moments;
}

}  // namespace

std::vector<ChannelStatistics> channel_statistics(const cv::Mat& pixels,
                                                  const WorkingFormat& format) {
  constexpr std::size_t pixels_per_strip = 1 << 19;
  const int strips = std::min(static_cast<int>(pixels.total() / pixels_per_strip) + 1, pixels.rows);
  const int strip_rows = divide_up(pixels.rows, std::max(strips, 1));
  std::vector<std::vector<Moments>> by_strip(strips);
  cv::parallel_for_(cv::Range(0, strips), [&](const cv::Range& range) {
    for (int strip = range.start; strip < range.end; ++strip) {
      const int top = std::min(strip * strip_rows, pixels.rows);
      const int bottom = std::min(top + strip_rows, pixels.rows);
      by_strip[strip] = top < bottom ? moments_of(pixels.rowRange(top, bottom), format)
                                     : std::vector<Moments>(pixels.channels());
    }
  });

  std::vector<ChannelStatistics> channels(pixels.channels());
  for (std::size_t index = 0; ChannelStatistics & channel : channels) {
    Moments all;
    for (const std::vector<Moments>& strip : by_strip) {
      all.add(strip[index]);
    }
    if (all.count > 0) {
      channel = {all.minimum, all.maximum, all.mean, std::sqrt(all.squared_distances / all.count),
                 static_cast<std::int64_t>(all.count)};
    }
    channel.nan_count = all.nan_count;
    channel.infinite_count =
        static_cast<std::int64_t>(pixels.total()) - channel.finite_count - channel.nan_count;
    ++index;
  }
  return channels;
}

}  // namespace blitlens
