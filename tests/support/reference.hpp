#pragma once

#include "core/filters/filter.hpp"
#include "core/image/frame.hpp"
#include "core/image/histogram.hpp"
#include "tests/support/exact_image.hpp"

/// Reference implementations that follow each definition directly, in double precision. They share
/// no arithmetic with the product, and do not use OpenCV.
namespace blitlens::test::reference {

/// Converts a PQ or HLG signal to an sRGB signal. Both run from 0 to 1.
std::array<double, 3> tone_map(const std::array<double, 3>& signal, const Colour& colour);
/// A host frame's R'G'B' signal and alpha. Only floats keep values outside 0 to 1.
ExactImage signal(const Frame& frame);
/// A host frame as it is shown.
Image convert(const Frame& frame);

Histogram histogram(const Image& before, const Image& after);
/// Applies a built-in filter to an upright picture, within its region, and clips nothing.
/// `previous` is the `difference` filter's last input.
ExactImage filtered(const ExactImage& source, const Filter& filter,
                    const ExactImage* previous = nullptr);
Image gaussian(const Image& source, int size, double sigma);
Image sobel(const Image& source, double gain);
Image grayscale(const Image& source);
Image invert(const Image& source);

}  // namespace blitlens::test::reference
