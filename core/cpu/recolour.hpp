#pragma once

#include <cstdint>
#include <span>

#include "core/backend/passes.hpp"
#include "core/image/view.hpp"

namespace blitlens::cpu {

/// Row `y`, in place. It is meant to be in the cache, and to go through all steps while it is.
void recolour_row(std::span<std::uint32_t> row, int y, const Recolouring<HostRgba>& recolouring);

/// On all cores. It never reads the target.
void recolour(const HostRgba& source, const HostRgba& target,
              const Recolouring<HostRgba>& recolouring);

}  // namespace blitlens::cpu
