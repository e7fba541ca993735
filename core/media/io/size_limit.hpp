#pragma once

#include "core/image/geometry.hpp"

namespace blitlens {

inline constexpr int longest_side = 16384;

/// Whether neither side exceeds `longest_side`, and FFmpeg can hold that many pixels.
bool is_within_limits(Size size);

/// Throws an Error that names the limit, unless the size is within the limits.
void check_size(Size size);

}  // namespace blitlens
