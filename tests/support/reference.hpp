#pragma once

#include "core/image/frame.hpp"
#include "core/image/image.hpp"

/// What the pixels should be: each definition written out directly, in double precision. It shares
/// no arithmetic with the product, and does not use OpenCV.
namespace blitlens::test::reference {

/// Of a frame on the host.
Image convert(const Frame& frame);

Image gaussian(const Image& source, int size, double sigma);
Image sobel(const Image& source, double gain);
Image grayscale(const Image& source);
Image invert(const Image& source);

}  // namespace blitlens::test::reference
