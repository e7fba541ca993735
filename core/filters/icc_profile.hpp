#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include <opencv2/core.hpp>

#include "core/image/colour.hpp"

namespace blitlens {

/// An ICC profile's mapping from a picture's signal to linear light in sRGB's primaries. It is
/// either a curve for each channel followed by a matrix, or a grid.
struct ProfileMapping {
  std::array<std::vector<float>, 3> curves;  ///< display_curve_steps + 1 samples each
  cv::Matx33d matrix = cv::Matx33d::eye();
  std::vector<float> grid;  ///< as in kernels/float/display_table.h
  bool is_srgb = false;     ///< whether the profile describes sRGB, and so changes nothing
  std::string problem;      ///< if not empty, the profile cannot be applied
};

/// Reads a profile through Little CMS. The last few results are kept.
std::shared_ptr<const ProfileMapping> mapping_of(const IccProfile& profile);

/// A warning that says why the profile is ignored. Empty if it is applied, or if there is none.
std::string problem_with(const IccProfile& profile);

}  // namespace blitlens
