#pragma once

#include <cstdint>
#include <span>

#include "core/backends/common/backend.hpp"
#include "core/image/view.hpp"

namespace blitlens::cpu {

/// Applies the per-pixel filters in place to `row`, which is row `y` of the picture. Working on one
/// row at a time keeps the pixels in the cache through all of the steps.
void point_op_row(std::span<std::uint32_t> row, int y, const PointOpArgs<HostPixels>& point_args);

/// Applies the per-pixel filters to a whole image, on all cores. Never reads the target.
void point_op(const HostPixels& source, const HostPixels& target,
              const PointOpArgs<HostPixels>& point_args);

}  // namespace blitlens::cpu
