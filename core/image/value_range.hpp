#pragma once

#include <optional>

#include <opencv2/core.hpp>

#include "blitlens/display.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {

/// The factor that takes a stored sample of a working image to the source's own value.
double to_source_values(const WorkingFormat& format);

/// The least and greatest finite values of a working image, without alpha, as the source's own
/// values. Empty if no value is finite.
std::optional<ValueRange> finite_range(const cv::Mat& pixels, const WorkingFormat& format);

/// The range that is shown when DisplaySettings::range is empty.
inline ValueRange full_range(const WorkingFormat& format) {
  return {0, format.full_scale};
}

/// The display range that `fit` gives a working image, which is never of zero width. Empty for the
/// full range. RangeFit::always gives the least and greatest finite values. RangeFit::if_needed
/// leaves out stray values, such as hot pixels, and is for callers that have a single-channel
/// source.
std::optional<ValueRange> fitted_range(RangeFit fit, const cv::Mat& pixels,
                                       const WorkingFormat& format);

/// How much of a working image a display range hides.
struct Visibility {
  /// The fraction of the values that are outside the range. It leaves out zeros, which stand for
  /// "no data" in depth maps and masks.
  double clipped = 0;
  /// The values differ, but so little that the picture looks black or plain grey.
  bool is_faint = false;
};
Visibility visibility(const ValueRange& range, const cv::Mat& pixels, const WorkingFormat& format);

}  // namespace blitlens
