#pragma once

#include "core/backends/common/backend.hpp"

namespace blitlens::cpu {

/// The cv::cvtColor code that takes RGB, BGR or BGRA to RGBA.
int code_to_rgba(const PixelFormat& packed);

/// Converts RGB, BGR or BGRA to RGBA8, and applies the per-pixel filters.
void from_packed(const HostPicture& source, const HostPixels& target,
                 const PointOpArgs<HostPixels>& point_args);

}  // namespace blitlens::cpu
