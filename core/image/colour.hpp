#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "blitlens/colour.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

enum class Yuv : std::uint8_t { y, u, v };

/// The bytes of an embedded ICC profile. Copies share them.
struct IccProfile {
  std::shared_ptr<const std::vector<std::uint8_t>> bytes;  ///< null if there is no profile

  explicit operator bool() const { return bytes != nullptr; }
  bool operator==(const IccProfile& other) const {
    return bytes == other.bytes || (bytes && other.bytes && *bytes == *other.bytes);
  }
};

/// How to interpret a picture's code values as colours.
struct Colour {
  static constexpr int assumed_peak_nits = ColourTags().peak_nits;

  Matrix matrix = Matrix::bt709;
  Range range = Range::limited;
  Siting siting = Siting::left;
  Transfer transfer = Transfer::sdr;
  bool matrix_is_assumed = false;
  Primaries primaries = Primaries::unknown;  ///< unknown means BT.2020 in PQ and HLG, else BT.709
  int peak_nits = assumed_peak_nits;         ///< PQ only
  std::optional<Yuv> isolated;    ///< if set, only this component is shown, as grey code values
  bool has_srgb_curve = false;    ///< SDR only: sRGB's transfer function, and not BT.1886's
  bool has_field_chroma = false;  ///< interlaced: each field of 4:2:0 has its own chroma rows
  IccProfile icc_profile;         ///< if there is one, it replaces the primaries and an SDR curve

  bool is_tone_mapped() const {
    return (transfer == Transfer::pq || transfer == Transfer::hlg) && !isolated;
  }

  bool operator==(const Colour&) const = default;
};

/// The colour codes of tone-mapped output: BT.709 primaries and the sRGB transfer function.
inline constexpr ColourCodes tone_mapped_codes{1, 13};

/// The user's overrides of a file's colour tags. An empty field overrides nothing.
struct ColourOverride {
  std::optional<Matrix> matrix;
  std::optional<Range> range;
  std::optional<Transfer> transfer;
  std::optional<Yuv> isolated;

  bool operator==(const ColourOverride&) const = default;
};

inline constexpr std::array all_matrices{Matrix::bt601,     Matrix::bt709, Matrix::bt2020,
                                         Matrix::smpte240m, Matrix::fcc,   Matrix::ycgco,
                                         Matrix::ictcp};
inline constexpr std::array all_ranges{Range::limited, Range::full};
inline constexpr std::array all_transfers{Transfer::sdr, Transfer::pq, Transfer::hlg,
                                          Transfer::linear};

/// The matrix assumed for an untagged picture: BT.709 for high definition, otherwise BT.601.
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
