#pragma once

#include "core/backends/common/backend.hpp"
#include "core/image/view.hpp"

namespace blitlens::cpu {

/// Converts an 8-bit picture to RGBA8 on all cores, with its own matrix, range and chroma siting.
/// cv::cvtColor is not enough: it supports only 8-bit BT.601, and does not interpolate chroma.
void convert(const HostPicture& source, const HostPixels& target,
             const PointOpArgs<HostPixels>& point_args = {});

}  // namespace blitlens::cpu
