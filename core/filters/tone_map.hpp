#pragma once

#include <memory>

#include "core/filters/kernels/parameters.h"
#include "core/image/colour.hpp"

namespace blitlens {

using SharedToneMap = std::shared_ptr<const kernels::ToneMap>;

/// The tables that take such a signal to SDR, on every backend. Null if it is not tone-mapped. A
/// thread gets the same object for as long as it asks for the same colour.
SharedToneMap tone_map_for(const Colour& colour);

}  // namespace blitlens
