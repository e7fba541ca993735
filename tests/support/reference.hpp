#pragma once

#include "core/image/frame.hpp"
#include "core/image/histogram.hpp"
#include "core/image/image.hpp"

/// Reference implementations that follow each definition directly, in double precision. They share
/// no arithmetic with the product, and do not use OpenCV.
namespace blitlens::test::reference {

/// Converts a PQ or HLG signal to an sRGB signal. Both run from 0 to 1.
std::array<double, 3> tone_map(const std::array<double, 3>& signal, const Colour& colour);
/// Converts a host frame to RGBA.
Image convert(const Frame& frame);

Histogram histogram(const Image& before, const Image& after);
Image gaussian(const Image& source, int size, double sigma);
Image sobel(const Image& source, double gain);
Image grayscale(const Image& source);
Image invert(const Image& source);

}  // namespace blitlens::test::reference
