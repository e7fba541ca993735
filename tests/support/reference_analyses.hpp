#pragma once

#include <string>
#include <vector>

#include <opencv2/core.hpp>

#include "core/image/frame.hpp"
#include "core/image/metrics.hpp"
#include "core/image/scopes.hpp"
#include "tests/support/exact_image.hpp"

namespace blitlens::test {

/// A picture's codes or float values in no layout: Y, U and V or R, G and B, and then any alpha.
using ComponentValues = std::vector<cv::Mat_<double>>;

/// Waves with noise on them, and the same with more noise, as an encoder's input and output.
struct DistortedPair {
  DistortedPair(const PictureFormat& format, unsigned seed);

  ComponentValues original;
  ComponentValues distorted;
};

/// Stores the values in a format, with `padding` bytes of noise after each row.
Frame frame_of(const ComponentValues& values, const PictureFormat& format, std::size_t padding = 0);
Frame with_reference(Frame frame, const Frame& reference);

/// Says where two results differ by more than `decibels` of PSNR or `of_ssim`. Empty if nowhere.
std::string metrics_mismatch(const Metrics& actual, const Metrics& expected, double decibels = 1e-4,
                             double of_ssim = 2e-5);

namespace reference {

/// By the textbook's form of SSIM, with FFmpeg's windows and constants.
Metrics metrics(const ComponentValues& one, const ComponentValues& other, const PixelFormat& pixel);
/// Of a stored picture, with the luma of BT.601.
Waveform waveform(const ExactImage& picture, Orientation orientation, int traces,
                  const ValueRange& range);
Vectorscope vectorscope(const ExactImage& picture, const ValueRange& range);

}  // namespace reference
}  // namespace blitlens::test
