#pragma once

#include "core/backends/common/backend.hpp"
#include "core/image/view.hpp"

namespace blitlens::cpu {

/// To RGBA8 with the picture's own matrix, range, depth and chroma siting, on all cores.
/// cv::cvtColor would not do: it knows only 8-bit BT.601, and repeats chroma.
void convert(const HostPicture& source, const HostRgba& target,
             const PointOpArgs<HostRgba>& point_args = {});

}  // namespace blitlens::cpu
