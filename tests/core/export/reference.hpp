#pragma once

#include "core/image/image.hpp"

// More of tests/support/reference.hpp, for the way out.
namespace blitlens::test::reference {

/// Y, U or V as a code value, before rounding. Each counts in its own plane's samples.
double yuv_sample(const Image& source, const PictureFormat& format, int component, Point at);

Image resample(const Image& source, Size size);

}  // namespace blitlens::test::reference
