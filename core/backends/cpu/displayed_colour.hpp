#pragma once

#include <array>

#include "blitlens/display.hpp"
#include "core/image/image.hpp"
#include "core/image/working_format.hpp"

namespace blitlens {

/// The colour in which one working pixel is shown. `pixel` is R, G, B and alpha, as fractions of
/// full scale.
Rgba displayed_colour(const WorkingFormat& format, const DisplaySettings& settings,
                      const std::array<double, 4>& pixel);

/// A colour map's colour at a position from 0 to 1, or with Colormap::labels a label's colour.
Rgba colormap_colour(Colormap map, double position);

}  // namespace blitlens
