#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/backends/common/work.hpp"
#include "core/image/frame.hpp"

namespace blitlens {

/// How two pictures are brought to one format, in which their samples can be compared.
///
/// Pictures that match are left alone. Otherwise the poorer is brought up to the richer, in size,
/// chroma and depth, so that nothing of either is lost. A missing colour tag is taken to be the
/// same as the other picture's.
struct CommonFormat {
  struct Conversion {
    Orientation turn;
    PictureFormat target;
    bool is_as_shown = false;  ///< the display transform is applied
    Precision precision = Precision::floats;
  };
  struct Side {
    /// How to read the frame's planes: with the tags that it lacks, and perhaps as luma alone.
    PictureFormat source;
    std::optional<Conversion> conversion;
  };

  std::array<Side, 2> sides;  ///< A and B
  /// One letter for each plane that is measured: "yuv", "rgb" or "y", and "a" if both have alpha.
  std::string planes;
  /// Short sentences, such as "B is scaled from 1280x720 to 1920x1080". Empty if the pictures are
  /// compared as they are.
  std::vector<std::string> description;
};

/// Looks only at the frames' formats, orientations, pixel aspects, colour codes and coded formats.
CommonFormat common_format(const Frame& a, const Frame& b);

inline std::vector<std::string> conversions_between(const Frame& a, const Frame& b) {
  return common_format(a, b).description;
}

}  // namespace blitlens
