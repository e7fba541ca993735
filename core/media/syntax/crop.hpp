#pragma once

#include <optional>

#include "core/image/geometry.hpp"

namespace blitlens {

/// The part of the decoded picture that a container says is to be seen.
struct Crop {
  Size whole;  ///< the size of the pictures that it applies to
  Rect kept;
  std::optional<Ratio> pixel_aspect;  ///< where FFmpeg's does not allow for the crop

  /// Empty if it would keep everything, or does not lie within the picture.
  static std::optional<Crop> of(Size whole, const Rect& kept) {
    const bool fits = kept.x >= 0 && kept.y >= 0 && kept.size.width > 0 && kept.size.height > 0 &&
                      kept.x + kept.size.width <= whole.width &&
                      kept.y + kept.size.height <= whole.height;
    return fits && kept.size != whole ? std::optional(Crop{whole, kept}) : std::nullopt;
  }
};

}  // namespace blitlens
