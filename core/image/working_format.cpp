#include "core/image/working_format.hpp"

namespace blitlens {

WorkingFormat working_format_for(const PictureFormat& source) {
  const PixelFormat& stored = source.pixel;
  Colour colour{.range = Range::full};
  if (!source.colour.isolated) {
    colour.transfer = source.colour.transfer;
    colour.has_srgb_curve = source.colour.has_srgb_curve;
    colour.primaries = source.colour.primaries;
    colour.peak_nits = source.colour.peak_nits;
    colour.icc_profile = source.colour.icc_profile;
  }
  const bool is_grey = stored.layout == Layout::grey;
  if (stored.is_float) {
    return {is_grey ? grey32f : rgba32f, colour, 1};
  }
  const double full_scale = (1 << stored.depth) - 1;
  // Tone mapping would magnify the rounding of an 8-bit HDR picture to RGBA8.
  if (stored.depth > 8 || colour.transfer != Transfer::sdr ||
      source.colour.matrix == Matrix::ictcp) {
    return {is_grey ? grey16 : rgba16, colour, full_scale};
  }
  return {rgba8, colour, full_scale};
}

}  // namespace blitlens
