#pragma once

#include <optional>
#include <vector>

#include "blitlens/annotations.hpp"
#include "blitlens/display_hints.hpp"
#include "core/image/frame.hpp"
#include "core/image/wide_integers.hpp"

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

  std::optional<WideIntegers> picture_integers;
  std::optional<WideIntegers> mask_integers;

  bool holds_pictures() const { return mask || picture_integers; }
  bool is_empty() const {
    return boxes.empty() && points.empty() && !holds_pictures() && display == DisplayHints{};
  }
};

}  // namespace blitlens
