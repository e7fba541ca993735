#pragma once

#include <optional>
#include <vector>

#include "blitlens/annotations.hpp"
#include "blitlens/display_hints.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

/// A frame's Annotations. Coordinates and the mask refer to the stored picture.
struct FrameAnnotations {
  std::vector<LabelledBox> boxes;
  std::vector<LabelledPoint> points;

  /// A full-range grey picture of any size: 8-bit or 16-bit integers, or 16-bit or 32-bit floats.
  /// Its values have to reach the screen unchanged, so no filter or colour setting applies to it.
  std::optional<Frame> mask;
  MaskKind mask_kind = MaskKind::labels;
  std::vector<Label> mask_labels;

  DisplayHints display;

  bool is_empty() const {
    return boxes.empty() && points.empty() && !mask && display == DisplayHints{};
  }
};

}  // namespace blitlens
