#pragma once

#include "core/filters/kernels/parameters.h"
#include "core/image/format.hpp"

namespace blitlens {

/// The constants that take planes of this format to R, G and B, on every backend.
kernels::Conversion conversion_for(const PictureFormat& format);

}  // namespace blitlens
