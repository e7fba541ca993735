#pragma once

#include "blitlens/cuda.hpp"
#include "core/image/colour.hpp"

// VideoReader marks the memory of its images, so that the rest of the library knows that their four
// channels are RGBA, and what their values mean. Every view of the same memory carries the mark.
namespace blitlens::api {

Owner with_reader_mark(Owner owner, const Colour& colour);

// These return the colour in the mark, or null if there is no mark.
const Colour* reader_mark_of(const Owner& owner);
const Colour* reader_mark_of(const cv::Mat& image);
const Colour* reader_mark_of(const cuda::View& image);

/// The owner that `wrap` was given, or null for any other Mat.
const Owner* owner_of(const cv::Mat& image);

}  // namespace blitlens::api
