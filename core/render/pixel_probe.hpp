#pragma once

#include <array>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/gl/texture.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

/// One pixel, at each stage of its way.
struct PixelReading {
  struct Code {
    char component = 'Y';
    int value = 0;

    bool operator==(const Code&) const = default;
  };

  FrameNumber frame = 0;
  Point upright;
  Point stored;
  std::vector<Code>
      codes;      ///< the source's own, at its depth; chroma from the sample that covers it
  Rgba before{};  ///< the filters
  Rgba after{};

  bool operator==(const PixelReading&) const = default;
};

/// Of a frame and the texture that it became. Empty outside the picture. Only the few samples
/// around the pixel leave the device, and `before` is the CPU's conversion of them. Blocks.
std::optional<PixelReading> read_pixel(Point upright, const Frame& frame,
                                       const gl::Texture& texture, Backends& backends);

}  // namespace blitlens
