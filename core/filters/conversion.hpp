#pragma once

#include "core/filters/kernels/output_parameters.h"
#include "core/filters/kernels/parameters.h"
#include "core/image/format.hpp"

namespace blitlens {

/// The constants that take planes of this format to R, G and B, on every backend.
kernels::Conversion conversion_for(const PictureFormat& format);

/// The constants for the way back. Each chroma sample is the mean of an area as large as its block,
/// around its site. A target that is larger than the source repeats the last column and row. Throws
/// unless it is planar or semi-planar 4:2:0, 4:2:2 or 4:4:4 without alpha, and no smaller.
kernels::YuvConversion yuv_conversion_for(Size source, const PictureFormat& target);

}  // namespace blitlens
