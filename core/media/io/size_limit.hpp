#pragma once

#include "core/image/geometry.hpp"

namespace blitlens {

inline constexpr int longest_side = 16384;

/// Whether no side is longer than that, and FFmpeg can hold so many pixels.
bool is_within_limits(Size size);

/// Otherwise throws an Error that names the limit.
void check_size(Size size);

}  // namespace blitlens
