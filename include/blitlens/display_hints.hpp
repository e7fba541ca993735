#pragma once

#include <optional>

#include "blitlens/display.hpp"

namespace blitlens {

/// How a program wants its image displayed. The viewer applies hints when they differ from those of
/// the image before, so the user can still change the display. An empty hint is left to the viewer.
struct DisplayHints {
  std::optional<ValueRange> range = {};  ///< the image's own values that become black and white
  std::optional<Colormap> colormap = {};
  /// In place of `range`, fits the range to the values. The fit holds until it would hide most of
  /// an image, or the size or type changes.
  bool fits_range = false;

  bool operator==(const DisplayHints&) const = default;
};

}  // namespace blitlens
