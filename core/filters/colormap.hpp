#pragma once

#include <opencv2/core.hpp>

#include "blitlens/display.hpp"

namespace blitlens {

/// `count` evenly spaced colours of a continuous map, as one row of R, G and B floats from 0 to 1.
cv::Mat3f colormap_samples(Colormap map, int count);

}  // namespace blitlens
