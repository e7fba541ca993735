#pragma once

#include <array>

#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/reference.hpp"

namespace blitlens::test {

inline constexpr PixelFormat rgba{};
inline constexpr PixelFormat yuv420p{Layout::planar, {2, 2}};
inline constexpr PixelFormat p010{Layout::semi_planar, {2, 2}, 10, 6};

/// Picture sizes that are near the kernels' tile sizes, smaller than a blur, or one pixel thin.
inline constexpr auto awkward_sizes = std::to_array<Size>(
    {{1, 1}, {2, 2}, {3, 5}, {1, 40}, {41, 1}, {7, 9}, {32, 8}, {127, 33}, {130, 67}, {321, 241}});

/// Returns a different noise picture on each call, so that a stale frame is detected.
inline Frame next_frame(const PictureFormat& format, std::size_t padding = 0) {
  static unsigned seed = 0;
  return noise_frame(format, ++seed, padding);
}

/// The frame after `previous`, with that frame attached.
inline Frame following(const Frame& previous) {
  Frame frame = next_frame(previous.format());
  frame.presentation.number = previous.presentation.number + 1;
  const auto before = std::make_shared<Frame>(previous);
  before->previous.reset();
  frame.previous = before;
  return frame;
}

class EachStrategyOnNoise : public EachStrategy {
 protected:
  static testing::AssertionResult converts(const PictureFormat& format, std::size_t padding = 0) {
    const Frame frame = next_frame(format, padding);
    return is_within(1, render(frame), reference::convert(frame)) << " in " << describe(format);
  }

  static std::vector<std::string_view> kernel_names() {
    std::vector<std::string_view> names;
    for (const StageTiming& entry : timings().stages) {
      if (entry.stage.kind == StageKind::kernel) {
        names.push_back(entry.stage.name);
      }
    }
    return names;
  }
};

}  // namespace blitlens::test
