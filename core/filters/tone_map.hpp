#pragma once

#include <memory>

#include "core/filters/kernels/parameters.h"
#include "core/image/colour.hpp"

namespace blitlens {

using SharedToneMap = std::shared_ptr<const kernels::ToneMap>;

/// The lookup tables with which every backend tone-maps `colour` to SDR. Null if `colour` needs no
/// tone mapping. Each thread caches its latest result, so asking again for the same colour returns
/// the same object.
SharedToneMap tone_map_for(const Colour& colour);

}  // namespace blitlens
