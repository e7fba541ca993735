#pragma once

#include <cstdint>

namespace blitlens {

enum class Matrix : std::uint8_t { bt601, bt709, bt2020, smpte240m, fcc, ycgco };
enum class Range : std::uint8_t { limited, full };
enum class Transfer : std::uint8_t { sdr, pq, hlg };

/// Where a chroma sample lies within the block of luma samples that it covers.
enum class Siting : std::uint8_t { left, centre, top_left, top, bottom_left, bottom };

/// What the code values of a YUV picture mean. The defaults are those of most HD video.
struct ColourTags {
  Matrix matrix = Matrix::bt709;
  Range range = Range::limited;
  Siting siting = Siting::left;
  Transfer transfer = Transfer::sdr;

  bool operator==(const ColourTags&) const = default;
};

}  // namespace blitlens
