#pragma once

#include <cstdint>
#include <span>

#include "core/backends/common/backend.hpp"
#include "core/image/view.hpp"

namespace blitlens::cpu {

/// Row `y`, in place. It is meant to be in the cache, and to go through all steps while it is.
void point_op_row(std::span<std::uint32_t> row, int y, const PointOpArgs<HostRgba>& point_args);

/// On all cores. It never reads the target.
void point_op(const HostRgba& source, const HostRgba& target,
              const PointOpArgs<HostRgba>& point_args);

}  // namespace blitlens::cpu
