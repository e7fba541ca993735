#pragma once

#include <cstdint>

namespace blitlens {

enum class Matrix : std::uint8_t { bt601, bt709, bt2020, smpte240m, fcc, ycgco, ictcp };
enum class Range : std::uint8_t { limited, full };
enum class Transfer : std::uint8_t { sdr, pq, hlg, linear };
enum class Primaries : std::uint8_t { unknown, bt601, bt709, bt2020, p3 };

/// The order of a colour image's first three channels. OpenCV's convention is BGR.
enum class ChannelOrder : std::uint8_t { bgr, rgb };

/// Where a chroma sample lies within the block of luma samples that it covers.
enum class Siting : std::uint8_t { left, centre, top_left, top, bottom_left, bottom };

/// What the code values of a picture mean. The defaults are those of most HD video. `matrix`,
/// `range` and `siting` apply only to YUV planes.
struct ColourTags {
  Matrix matrix = Matrix::bt709;
  Range range = Range::limited;
  Siting siting = Siting::left;
  Transfer transfer = Transfer::sdr;
  Primaries primaries = Primaries::unknown;  ///< unknown means BT.2020 in PQ and HLG, else BT.709
  int peak_nits = 1000;                      ///< the brightest level of PQ, for tone mapping

  bool operator==(const ColourTags&) const = default;
};

/// A file's colour tags as ITU-T H.273 code points. They distinguish more cases than ColourTags.
/// They affect no pixel, and are only passed on from a reader to a writer.
struct ColourCodes {
  static constexpr int unspecified = 2;

  int primaries = unspecified;
  int transfer = unspecified;
  int matrix = unspecified;

  bool operator==(const ColourCodes&) const = default;
};

}  // namespace blitlens
