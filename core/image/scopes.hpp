#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "blitlens/colour.hpp"
#include "blitlens/display.hpp"

// The scopes count every pixel of the filtered picture, except those with NaN.
namespace blitlens {

/// How many pixels have each level, in each vertical strip of the upright picture.
struct Waveform {
  static constexpr int levels = 256;

  int traces = 1;   ///< 1 for luma, or 3 for a parade of R, G and B
  int columns = 0;  ///< the strips of each trace
  /// The first and last levels, as fractions of full scale. R, G and B are clipped to them.
  ValueRange range;
  std::vector<std::uint32_t> counts;

  std::uint32_t at(int trace, int column, int level) const {
    return counts.at((((static_cast<std::size_t>(trace) * columns) + column) * levels) + level);
  }
  bool operator==(const Waveform&) const = default;
};

/// How many pixels have each pair of Cb and Cr. A bin's coordinates are 16 less than its 8-bit
/// codes in limited range.
struct Vectorscope {
  static constexpr int side = 225;
  static constexpr int neutral = side / 2;

  Matrix matrix = Matrix::bt709;  ///< the source's, or BT.709 if that has no Cb and Cr
  std::vector<std::uint32_t> counts;

  std::uint32_t at(int cb, int cr) const {
    return counts.at((static_cast<std::size_t>(cr) * side) + cb);
  }
  bool operator==(const Vectorscope&) const = default;
};

}  // namespace blitlens
