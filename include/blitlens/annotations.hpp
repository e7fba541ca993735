#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <opencv2/core.hpp>

#include "blitlens/cuda.hpp"

namespace blitlens {

/// The text and the colour of a box, a point or a part of a mask. The colour is `colour` if that is
/// given, and else follows from `class_id`, and else from the text. A score at the end of the text,
/// as in "cat 0.93" or "cat 93%", does not affect the colour.
struct Label {
  std::string text = {};  ///< plain UTF-8, which may be empty
  /// Class n has the colour that a mask gives to its value n.
  std::optional<int> class_id = {};
  std::optional<cv::Vec3b> colour = {};  ///< R, G and B

  bool operator==(const Label&) const = default;
};

struct LabelledBox {
  /// Measured between the edges of pixels: {0, 0, 1, 1} surrounds the first pixel.
  cv::Rect2f area;
  Label label = {};

  bool operator==(const LabelledBox&) const = default;
};

struct LabelledPoint {
  /// As in OpenCV, {0, 0} is the centre of the first pixel.
  cv::Point2f position;
  Label label = {};

  bool operator==(const LabelledPoint&) const = default;
};

enum class MaskKind : std::uint8_t {
  labels,  ///< each whole number above 0 has a colour, and other values are clear
  soft,    ///< one colour, from clear at 0 to strongest at full scale: 255, 65535, or 1 for floats
  /// The mask's value n marks the object in box n - 1, and has that box's label and colour, unless
  /// `mask_labels` has an element n.
  instances,
};

/// The parts of Annotations that can be shown or hidden separately.
enum class AnnotationKind : std::uint8_t { boxes, labels, points, mask };

/// What is drawn over an image, without changing its pixels. Coordinates refer to the image as you
/// give it, so annotations turn with a rotated or mirrored frame. A box or a point that has a NaN
/// or an infinite coordinate is not drawn.
struct Annotations {  // NOLINT(bugprone-exception-escape): moving the variant cannot throw
  std::vector<LabelledBox> boxes = {};
  std::vector<LabelledPoint> points = {};

  /// The mask has one channel of CV_8U, CV_16U, CV_16F or CV_32F, or of CV_32S on the host, and any
  /// size. It is stretched over the image, and is copied with the image on the same stream.
  std::variant<std::monostate, cv::Mat, cuda::View> mask = {};
  /// By default, integers are labels and floats are soft.
  std::optional<MaskKind> mask_kind = {};
  /// Element n names and colours the mask's value n, and element 1 does so for a soft mask. Values
  /// past the end are coloured by their number.
  std::vector<Label> mask_labels = {};
};

}  // namespace blitlens
