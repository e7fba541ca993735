#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include <opencv2/core.hpp>

#include "core/image/working_format.hpp"

namespace blitlens {

/// Describes one channel of an image, in the source's own values. NaN and infinite values are only
/// counted. The first four figures cover the finite values, and are NaN if there is none.
struct ChannelStatistics {
  double minimum = std::numeric_limits<double>::quiet_NaN();
  double maximum = std::numeric_limits<double>::quiet_NaN();
  double mean = std::numeric_limits<double>::quiet_NaN();
  double standard_deviation = std::numeric_limits<double>::quiet_NaN();  ///< of the population
  std::int64_t finite_count = 0;
  std::int64_t nan_count = 0;
  std::int64_t infinite_count = 0;
};

/// The statistics of every pixel of a working image, or of a rectangle cut from one. There is one
/// entry for a grey format, and otherwise R, G, B and alpha.
std::vector<ChannelStatistics> channel_statistics(const cv::Mat& pixels,
                                                  const WorkingFormat& format);

}  // namespace blitlens
