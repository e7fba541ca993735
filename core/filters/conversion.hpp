#pragma once

#include "core/filters/kernels/parameters.h"
#include "core/image/format.hpp"

namespace blitlens {

/// The constants that take a YUV or grey picture of this format to RGBA8, on every backend.
kernels::Conversion conversion_for(const PictureFormat& format);

}  // namespace blitlens
