#pragma once

#include "core/image/annotations.hpp"

// Chooses the colours of annotations, as R, G and B. They are the same in every run and process.

namespace blitlens {

/// Classes that are this far apart share a colour. It is prime, because ids are often multiples of
/// 256 or 1000.
inline constexpr int class_colour_count = 251;

cv::Vec3b class_colour(int class_id);
/// See Label. One that gives no clue has the colour of class `otherwise`.
cv::Vec3b colour_of(const Label& label, int otherwise = 0);

/// How many of a mask's first values have a Label, counting from 0.
int count_mask_labels(const FrameAnnotations& annotations);
/// The Label of a mask's value, or null if it has none.
const Label* mask_label(const FrameAnnotations& annotations, int value);
cv::Vec3b mask_colour(const FrameAnnotations& annotations, int value);

}  // namespace blitlens
