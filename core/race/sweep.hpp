#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/time.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

/// The picture sizes of a sweep. Each has about four times the pixels of the one before.
inline constexpr auto sweep_sizes = std::to_array<Size>(
    {{120, 68}, {240, 136}, {480, 270}, {960, 540}, {1920, 1080}, {3840, 2160}});

/// One strategy's median frame time at each picture size.
struct Sweep {
  struct Point {
    Size size;
    Duration median{};
  };

  /// A linear model: a frame takes `fixed_ms`, plus `ms_per_megapixel` for each megapixel. Neither
  /// is negative.
  struct Line {
    double fixed_ms = 0;
    double ms_per_megapixel = 0;

    /// The 16:9 size at which the fixed and the per-pixel costs are equal. Empty if size makes
    /// practically no difference.
    std::optional<Size> crossover() const;
  };

  std::vector<Point> points;
  std::string why_cut_short;  ///< why the sweep stopped early; empty if it has every size

  /// Fits a line to the points, of which there must be at least two. Minimises relative errors,
  /// because otherwise the largest size would dominate.
  Line fit() const;
};

}  // namespace blitlens
