#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "core/filters/kernels/float/parameters.h"
#include "core/image/view.hpp"

// The CPU backend's inner loops, each over one row. Highway compiles them for several instruction
// sets, and chooses one at run time. The callers handle threads, tiles and borders.
//
// A kernel touches exactly `count` elements of each row, at any alignment, except in Taps.
namespace blitlens::cpu {

/// The inputs of a filter: result `i` is computed from element `i` of each. They are the rows of a
/// window, or one row at several offsets.
///
/// A kernel reads each tap in whole blocks of `tap_block_bytes`, so taps need that much padding.
/// Its output needs none, and may be the first tap.
template <class T>
using Taps = std::span<const T* const>;
inline constexpr int tap_block_bytes = 256;

template <class T>
using CombineTaps = void (*)(Taps<T> taps, int count, T* out);

/// The bits of fraction with which 8-bit levels are blurred. The sum of two then fits in 16 bits.
inline constexpr int level_fraction_bits = 6;

/// Both give NaN if any tap is NaN.
template <class Sample>
struct ExtremumKernels {
  CombineTaps<Sample> minimum;
  CombineTaps<Sample> maximum;
};

/// A row of a YUV picture, with its chroma interpolated to every pixel.
template <class Sample>
struct YuvRow {
  const Sample* luma;
  const float* u;
  const float* v;
  const std::uint8_t* alpha;  ///< null if the row is opaque, which 16-bit rows must be
};

/// Rows of Y, U and V code values, with one of each for every pixel.
struct YuvCodes {
  float* y;
  float* u;
  float* v;
};

/// The deinterlacer's input: the same plane of three consecutive frames.
struct FieldPlanes {
  Plane<HostAddress> previous;
  Plane<HostAddress> current;
  Plane<HostAddress> next;
};

/// The rows of one row of SSIM's blocks.
template <class Sample>
using BlockRows = std::array<const Sample*, kernels::ssim_block>;

/// For each block in a row, the sums of a + b, a - b and their squares.
struct BlockSums {
  float* sums;
  float* squared_sums;
  float* differences;
  float* squared_differences;
};

/// The kernels for 8-bit or 16-bit samples.
template <class Sample>
struct IntegerKernels {
  /// Holds the sum of a row of the widest window.
  using Wide = std::conditional_t<sizeof(Sample) == 1, std::int16_t, std::int32_t>;

  ExtremumKernels<Sample> extremum;
  /// Also shifts the samples left.
  void (*widen)(const Sample* samples, int shift, int count, Wide* out);
  CombineTaps<Wide> sum;
  /// Adds `entering` to `totals`, writes them times `scale` to `out`, and subtracts `leaving`.
  void (*slide_mean)(const Wide* entering, const Wide* leaving, std::int32_t* totals, float scale,
                     int count, Sample* out);

  /// Interpolates between two rows.
  void (*blend)(const Sample* a, const Sample* b, float share_of_b, int count, float* out);
  /// The same for rows of `count` pairs, which it separates.
  void (*blend_pairs)(const Sample* a, const Sample* b, float share_of_b, int count, float* first,
                      float* second);
  /// Clips and rounds finite code values.
  void (*round)(const float* codes, kernels::SampleStorage storage, int count, Sample* out);

  /// Writes RGBA of the samples' type.
  void (*to_rgba)(YuvRow<Sample> row, const kernels::Conversion& conversion, Sample* out);
  /// Reads RGBA of the samples' type. Sets Y, and adds U and V times `chroma_weight`.
  void (*to_yuv)(const Sample* rgba, const kernels::YuvConversion& conversion, float chroma_weight,
                 int count, YuvCodes out);

  /// Interpolates row `y`, which is in the missing field.
  void (*deinterlace)(const FieldPlanes& planes, const kernels::FloatArguments& arguments, int y,
                      Sample* out);

  /// Copies the first of every `step` samples, from 1 to 4.
  void (*gather)(const Sample* samples, int step, int count, Sample* out);
  /// Multiplies samples by `gain`, and rounds them down.
  void (*rescale)(const Sample* samples, float gain, int count, std::uint16_t* out);
  /// Reads `count` blocks of each picture.
  void (*sum_blocks)(const BlockRows<Sample>& a, const BlockRows<Sample>& b, int count,
                     BlockSums out);
};

struct RowKernels {
  const char* instruction_set;

  IntegerKernels<std::uint8_t> bytes;
  IntegerKernels<std::uint16_t> words;
  ExtremumKernels<float> float_extremum;

  /// A symmetric blur of fixed-point levels. `weights` has one element for each pair of taps, from
  /// the outside in, in units of 2^-16. The centre tap is paired with itself.
  void (*weigh_levels)(Taps<std::int16_t> taps, const std::int16_t* weights, int count,
                       std::int16_t* out);
  /// The same, rounded to whole levels.
  void (*weigh_levels_to_bytes)(Taps<std::int16_t> taps, const std::int16_t* weights, int count,
                                std::uint8_t* out);
  /// `weights` has one element for each tap.
  void (*weigh_floats)(Taps<float> taps, const float* weights, int count, float* out);

  /// Interpolates two values from each of `count`, and reads one more beyond each end. `offset` is
  /// that of a ChromaAxis.
  void (*double_width)(const float* values, float offset, int count, float* out);
  /// Writes `count` values. Reads twice as many, and one more beyond each end.
  void (*halve_width)(const float* values, kernels::Footprint footprint, int count, float* out);
  void (*interleave)(const float* first, const float* second, int count, float* out);

  /// Adds `weight` times each level to its sum.
  void (*accumulate)(const std::uint8_t* levels, float weight, int count, float* sums);
  /// Makes each of `count` RGBA pixels from the next `taps_per_pixel` taps.
  void (*resample)(const float* rgba, const kernels::Tap* taps, int taps_per_pixel, int count,
                   float* out);

  /// Adds 1 - SSIM of each of `count` windows to its element of `losses`. Reads one more block.
  void (*add_ssim_losses)(BlockSums above, BlockSums below, float peak, int count, float* losses);
  void (*add_floats)(const float* values, int count, float* sums);

  // These change RGBA8 pixels in place. `subtract` leaves its input in `history`.
  void (*saturate)(std::span<std::uint32_t> row, int saturation);
  void (*subtract)(std::span<std::uint32_t> row, std::uint32_t* history, bool history_valid);

  template <class Sample>
  const IntegerKernels<Sample>& of() const {
    if constexpr (sizeof(Sample) == 1) {
      return bytes;
    } else {
      return words;
    }
  }
};

/// The kernels for the best instruction set that this CPU has.
const RowKernels& row_kernels();

template <class Sample>
Sample* samples_in(const Plane<HostAddress>& plane, int y) {
  return reinterpret_cast<Sample*>(plane.row(y));
}

}  // namespace blitlens::cpu
