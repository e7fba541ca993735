#pragma once

#include "core/filters/kernels/output_parameters.h"
#include "core/filters/kernels/parameters.h"
#include "core/image/format.hpp"

namespace blitlens {

/// The constants that take planes of this format to R, G and B, on every backend.
kernels::Conversion conversion_for(const PictureFormat& format);

/// Describes a packed or 8-bit grey format to the kernels in kernels/packed.h.
constexpr kernels::Packing packing_of(const PixelFormat& pixel) {
  return {pixel.is_packed() ? pixel.packed_channels() : 1, pixel.is_blue_first() ? 1 : 0};
}

/// The constants that take RGBA back to YUV. Each chroma sample is the mean of an area as large as
/// its block, around its site. A target that is larger than the source repeats the last column and
/// row. Throws unless the target is planar or semi-planar 4:2:0, 4:2:2 or 4:4:4 without alpha, and
/// no smaller.
kernels::YuvConversion yuv_conversion_for(Size source, const PictureFormat& target);

}  // namespace blitlens
