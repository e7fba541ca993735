#include "core/filters/gamut.hpp"

namespace blitlens {
namespace {

/// The x of red, green and blue, and below them their y.
cv::Matx23d chromaticities(Primaries primaries) {
  if (primaries == Primaries::bt2020) {
    return {0.708, 0.170, 0.131, 0.292, 0.797, 0.046};
  }
  if (primaries == Primaries::p3) {
    return {0.680, 0.265, 0.150, 0.320, 0.690, 0.060};
  }
  return {0.640, 0.300, 0.150, 0.330, 0.600, 0.060};
}

}  // namespace

Primaries shown_primaries(const Colour& colour) {
  if (colour.primaries == Primaries::unknown && colour.is_tone_mapped()) {
    return Primaries::bt2020;
  }
  const bool is_wide = colour.primaries == Primaries::bt2020 || colour.primaries == Primaries::p3;
  return is_wide ? colour.primaries : Primaries::bt709;
}

cv::Matx33d to_xyz(Primaries primaries) {
  const cv::Matx23d xy = chromaticities(primaries);
  cv::Matx33d xyz;
  for (int primary = 0; primary < 3; ++primary) {
    xyz(0, primary) = xy(0, primary);
    xyz(1, primary) = xy(1, primary);
    xyz(2, primary) = 1 - xy(0, primary) - xy(1, primary);
  }
  const cv::Vec3d white = cv::Vec3d(0.3127, 0.3290, 0.3583) / 0.3290;
  return xyz * cv::Matx33d::diag(xyz.inv() * white);
}

cv::Matx33d to_bt709(Primaries primaries) {
  return to_xyz(Primaries::bt709).inv() * to_xyz(primaries);
}

}  // namespace blitlens
