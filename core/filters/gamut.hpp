#pragma once

#include <opencv2/core.hpp>

#include "core/image/colour.hpp"

namespace blitlens {

/// The primaries in which a picture is taken to be: BT.709's, BT.2020's or P3's. BT.601's count as
/// BT.709's, as in other players.
Primaries shown_primaries(const Colour& colour);

/// Takes linear R, G and B to CIE XYZ, with D65 as white.
cv::Matx33d to_xyz(Primaries primaries);
/// Takes linear R, G and B to BT.709's primaries, which are also sRGB's.
cv::Matx33d to_bt709(Primaries primaries);

}  // namespace blitlens
