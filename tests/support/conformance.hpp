#pragma once

#include <array>

#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/reference.hpp"

namespace blitlens::test {

inline constexpr PixelFormat rgba{};
inline constexpr PixelFormat yuv420p{Layout::planar, {2, 2}};

/// Around the kernels' tiles, smaller than a blur, and one pixel thin.
inline constexpr auto awkward_sizes = std::to_array<Size>(
    {{1, 1}, {2, 2}, {3, 5}, {1, 40}, {41, 1}, {7, 9}, {32, 8}, {127, 33}, {130, 67}, {321, 241}});

/// A different picture each time, so that a stale one shows.
inline Frame next_frame(const PictureFormat& format, std::size_t padding = 0) {
  static unsigned seed = 0;
  return noise_frame(format, ++seed, padding);
}

class EachStrategyOnNoise : public EachStrategy {
 protected:
  static testing::AssertionResult converts(const PictureFormat& format, std::size_t padding = 0) {
    const Frame frame = next_frame(format, padding);
    return is_within(1, render(frame), reference::convert(frame)) << " in " << describe(format);
  }
};

}  // namespace blitlens::test
