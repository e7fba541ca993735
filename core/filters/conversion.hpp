#pragma once

#include "core/filters/kernels/output_parameters.h"
#include "core/filters/kernels/parameters.h"
#include "core/image/format.hpp"

namespace blitlens {

/// The constants that take planes of this format to R, G and B, on every backend.
kernels::Conversion conversion_for(const PictureFormat& format);

/// The shares of red and blue in luma, from ITU-T H.273.
struct LumaShares {
  double red;
  double blue;
};

/// BT.709's for a matrix that has none.
LumaShares luma_shares(Matrix matrix);

struct LinearMap {
  double scale = 1;
  double lift = 0;
};

/// Takes the stored samples of grey or GBR planes to fractions of full scale.
LinearMap map_from_samples(const PictureFormat& format);
/// Takes fractions of full scale to the code values of such planes, without their shift.
LinearMap map_to_codes(PictureFormat format);

/// Describes a packed or grey 8-bit format to the kernels in kernels/packed.h.
constexpr kernels::Packing packing_of(const PixelFormat& pixel) {
  return {pixel.is_packed() ? pixel.packed_channels() : 1, pixel.is_blue_first() ? 1 : 0};
}

/// The constants that take RGBA back to YUV. Each chroma sample is the mean of an area as large as
/// its block, around its site. Along a side of four pixels, as in 4:1:1, it is the mean of the
/// block itself. A target that is larger than the source repeats the last column and row. Throws if
/// the target is smaller.
kernels::YuvConversion yuv_conversion_for(Size source, const PictureFormat& target);

}  // namespace blitlens
