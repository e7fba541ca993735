#pragma once

#include <array>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/gl/texture.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

/// The values of one pixel: as decoded, after conversion to RGBA, and after the filters.
struct PixelReading {
  struct Code {
    char component = 'Y';
    int value = 0;

    bool operator==(const Code&) const = default;
  };

  FrameNumber frame = 0;
  Point upright;  ///< the position after rotation and mirroring
  Point stored;   ///< the position in the frame as it is stored
  /// The source's code values, at its bit depth. Chroma comes from the sample that covers the
  /// pixel.
  std::vector<Code> codes;
  Rgba before{};  ///< before the filters
  Rgba after{};   ///< after the filters

  bool operator==(const PixelReading&) const = default;
};

/// Reads a pixel from a source frame and from the texture that was rendered from it, and blocks
/// until done. Empty outside the picture. Only the few samples around the pixel are downloaded, and
/// the CPU converts them to give `before`.
std::optional<PixelReading> read_pixel(Point upright, const Frame& frame,
                                       const gl::Texture& texture, Backends& backends);

}  // namespace blitlens
