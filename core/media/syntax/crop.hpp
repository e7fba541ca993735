#pragma once

#include <optional>

#include "core/image/geometry.hpp"

namespace blitlens {

/// The part of the decoded picture that the container says to show.
struct Crop {
  Size whole;  ///< the size of the pictures that the crop applies to
  Rect kept;
  std::optional<Ratio> pixel_aspect;  ///< replaces FFmpeg's value, which ignores the crop

  /// Empty if `kept` is the whole picture, or does not lie within it.
  static std::optional<Crop> of(Size whole, const Rect& kept) {
    const bool fits = kept.x >= 0 && kept.y >= 0 && kept.size.width > 0 && kept.size.height > 0 &&
                      kept.x + kept.size.width <= whole.width &&
                      kept.y + kept.size.height <= whole.height;
    return fits && kept.size != whole ? std::optional(Crop{whole, kept}) : std::nullopt;
  }
};

}  // namespace blitlens
