#pragma once

#include <optional>

#include <opencv2/core.hpp>

#include "blitlens/display.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {

/// False if the source or a user's kernel has floats.
inline bool has_whole_values(const WorkingFormat& format) {
  return !format.pixel.is_float && format.full_scale > 1;
}

/// The factor that takes a stored sample of a working image to the source's own value.
double to_source_values(const WorkingFormat& format);
// These give the source's own value, which is whole unless it is a float.
double source_value(double stored, const WorkingFormat& format);
double value_at_fraction(double of_full_scale, const WorkingFormat& format);

/// Whether such pictures mostly hold measurements: they have more than 12 bits, or floats. The
/// others are more often video, in which a dark scene is meant to be dark.
inline bool holds_measurements(const WorkingFormat& format) {
  return !has_whole_values(format) || format.full_scale > 4095;
}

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
