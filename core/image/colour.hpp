#pragma once

#include <cstdint>
#include <string_view>

#include "core/image/geometry.hpp"

namespace blitlens {

enum class Matrix : std::uint8_t { bt601, bt709, bt2020, smpte240m, fcc };
enum class Range : std::uint8_t { limited, full };
enum class Transfer : std::uint8_t { sdr, pq, hlg };

/// Where a chroma sample lies within the block of luma samples that it covers.
enum class Siting : std::uint8_t { left, centre, top_left, top, bottom_left, bottom };

/// What a picture's code values mean.
struct Colour {
  Matrix matrix = Matrix::bt709;
  Range range = Range::limited;
  Siting siting = Siting::left;
  Transfer transfer = Transfer::sdr;
  bool matrix_is_assumed = false;

  bool operator==(const Colour&) const = default;
};

/// The matrix of a picture that names none: BT.709 for high definition, otherwise BT.601.
constexpr Matrix assumed_matrix(Size size) {
  return size.width >= 1280 || size.height > 576 ? Matrix::bt709 : Matrix::bt601;
}

std::string_view name(Matrix matrix);
std::string_view name(Range range);
std::string_view name(Transfer transfer);
std::string_view name(Siting siting);

}  // namespace blitlens
