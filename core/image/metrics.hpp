#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/image/format.hpp"

namespace blitlens {

/// The PSNR in dB of a mean squared error in which 1 is full scale. Empty for an error of 0.
std::optional<double> psnr_of(double mean_squared_error);

/// How much two pictures differ, as FFmpeg's `psnr` and `ssim` filters define it. Full scale is the
/// highest code of the depth, in any range, or 1 for floats. NaN and infinite samples count as 0.
/// If the pictures differ in integer depth, the shallower one is widened as libswscale does it: by
/// a shift in limited range and in chroma, and otherwise by repeating the high bits.
struct Metrics {
  struct Component {
    char name = 'y';  ///< y, u, v, r, g, b or a
    std::size_t samples = 0;
    double mean_squared_error = 0;  ///< with 1 as full scale
    /// Empty for alpha, and for a plane that is smaller than the window of 8 by 8 samples.
    std::optional<double> ssim;

    std::optional<double> psnr() const { return psnr_of(mean_squared_error); }
  };

  /// Y, U and V, or R, G and B, or Y alone if either picture is grey. Alpha follows if both
  /// pictures have it.
  std::vector<Component> components;

  // Averages, in which each component is weighted by its number of samples.
  double mean_squared_error() const;
  std::optional<double> psnr() const { return psnr_of(mean_squared_error()); }
  /// Over the components that have an SSIM. Empty if none has.
  std::optional<double> ssim() const;
};

/// Whether Analysis::metrics can compare two pictures. They must have the same size, and both be
/// RGB or neither, and both be floats or neither. If both have chroma, it must have the same
/// subsampling. Their layouts, depths and colour descriptions may differ.
bool has_same_samples(const PictureFormat& one, const PictureFormat& other);

/// The mean luma of each cell of a grid over the upright picture, with 0 as black and 1 as white.
/// In a large picture, each mean is of 32 by 32 evenly spaced pixels.
struct LumaThumbnail {
  static constexpr std::size_t side = 32;

  std::array<float, side * side> means{};  ///< row by row
};

}  // namespace blitlens
