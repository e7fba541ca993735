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

}  // namespace blitlens
