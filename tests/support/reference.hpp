#pragma once

#include "core/image/frame.hpp"
#include "core/image/histogram.hpp"
#include "core/image/image.hpp"

/// What the pixels should be: each definition written out directly, in double precision. It shares
/// no arithmetic with the product, and does not use OpenCV.
namespace blitlens::test::reference {

/// From a PQ or HLG signal to an sRGB one, both from 0 to 1.
std::array<double, 3> tone_map(const std::array<double, 3>& signal, const Colour& colour);
/// Of a frame on the host.
Image convert(const Frame& frame);

Histogram histogram(const Image& before, const Image& after);
Image gaussian(const Image& source, int size, double sigma);
Image sobel(const Image& source, double gain);
Image grayscale(const Image& source);
Image invert(const Image& source);

}  // namespace blitlens::test::reference
