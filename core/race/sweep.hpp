#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/time.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

/// Each has about four times the pixels of the one before.
inline constexpr auto sweep_sizes = std::to_array<Size>(
    {{120, 68}, {240, 136}, {480, 270}, {960, 540}, {1920, 1080}, {3840, 2160}});

/// One route's median frame time by the size of the picture.
struct Sweep {
  struct Point {
    Size size;
    Duration median{};
  };

  /// A frame takes `fixed_ms`, and `ms_per_megapixel` on top. Neither is negative.
  struct Line {
    double fixed_ms = 0;
    double ms_per_megapixel = 0;

    /// The 16:9 picture for which the two are equal. Empty if size makes no difference.
    std::optional<Size> crossover() const;
  };

  std::vector<Point> points;
  std::string why_cut_short;  ///< empty if it has every size

  /// Needs two sizes. It fits relative errors, or the largest size would decide alone.
  Line fit() const;
};

}  // namespace blitlens
