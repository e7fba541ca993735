#pragma once

#include <opencv2/core.hpp>

#include "blitlens/cuda.hpp"
#include "integrations/python/array.hpp"

// Converts between HWC arrays of any strides and the pitched images that the library works on.
// Device work is queued on the array's stream, and its device must be current.
namespace blitlens::python {

/// Whether the library can use the array's own memory as an image.
bool is_usable_as_image(const Array& array);
/// Allocates an image that can hold the array's values, on its device.
Array allocate_image_for(const Array& array);
/// The array itself if it is usable as an image, and otherwise a copy that is. Booleans become
/// black and white.
Array as_image(const Array& array);
/// Undoes the copy of `as_image`. A boolean is true from half of full scale up.
void copy_from_image(const Array& image, const Array& array);

// These take an array that is usable as an image, and do not keep it alive.
cv::Mat mat_of(const Array& image);
cuda::View view_of(const Array& image);

}  // namespace blitlens::python
