#pragma once

#include "core/backends/common/backend.hpp"
#include "core/image/view.hpp"

namespace blitlens::cpu {

/// Converts to RGBA8 on all cores, using the picture's own matrix, range, depth and chroma siting.
/// cv::cvtColor is not enough: it supports only 8-bit BT.601, and does not interpolate chroma.
void convert(const HostPicture& source, const HostRgba& target,
             const PointOpArgs<HostRgba>& point_args = {});

}  // namespace blitlens::cpu
