#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "blitlens/colour.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

enum class Yuv : std::uint8_t { y, u, v };

/// What a picture's code values mean.
struct Colour {
  static constexpr int assumed_peak_nits = ColourTags().peak_nits;

  Matrix matrix = Matrix::bt709;
  Range range = Range::limited;
  Siting siting = Siting::left;
  Transfer transfer = Transfer::sdr;
  bool matrix_is_assumed = false;
  Primaries primaries = Primaries::unknown;  ///< heeded with PQ and HLG, where BT.2020 is assumed
  int peak_nits = assumed_peak_nits;         ///< heeded with PQ
  std::optional<Yuv> isolated;               ///< its code values are shown as grey, and no other's

  constexpr bool is_tone_mapped() const { return transfer != Transfer::sdr && !isolated; }

  bool operator==(const Colour&) const = default;
};

/// Those of what tone mapping gives: BT.709's primaries, and sRGB's transfer function.
inline constexpr ColourCodes tone_mapped_codes{1, 13};

/// What the user says in place of a file's tags.
struct ColourOverride {
  std::optional<Matrix> matrix;
  std::optional<Range> range;
  std::optional<Transfer> transfer;
  std::optional<Yuv> isolated;

  bool operator==(const ColourOverride&) const = default;
};

inline constexpr std::array all_matrices{Matrix::bt601,     Matrix::bt709, Matrix::bt2020,
                                         Matrix::smpte240m, Matrix::fcc,   Matrix::ycgco};
inline constexpr std::array all_ranges{Range::limited, Range::full};
inline constexpr std::array all_transfers{Transfer::sdr, Transfer::pq, Transfer::hlg};

/// The matrix of a picture that names none: BT.709 for high definition, otherwise BT.601.
constexpr Matrix assumed_matrix(Size size) {
  return size.width >= 1280 || size.height > 576 ? Matrix::bt709 : Matrix::bt601;
}

std::string_view name(Matrix matrix);
std::string_view name(Range range);
std::string_view name(Transfer transfer);
std::string_view name(Primaries primaries);
std::string_view name(Yuv component);
std::string_view name(Siting siting);

}  // namespace blitlens
