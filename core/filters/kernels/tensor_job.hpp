#pragma once

#include <cstddef>
#include <cstdint>

#include "blitlens/element_type.hpp"

namespace blitlens::kernels {

inline constexpr int most_tensor_channels = 4;

/// The float that an integer beyond 2^24 in size becomes.
enum class LargeIntegers : std::uint8_t {
  exact_or_nan,
  nearest,
  distinct,  ///< right to four digits, and different from the floats of the 250 nearest integers
};

// NOLINTBEGIN(*-avoid-c-arrays): device code cannot call std::array's functions

/// The source or the target of a TensorJob. Strides and offsets are in bytes.
struct TensorSide {
  unsigned char* start = nullptr;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 0;
  std::ptrdiff_t offsets[most_tensor_channels]{};  ///< for each of the target's channels
  ElementType type = ElementType::uint8;
};

/// The checked arguments of `copy_tensor` or `merge_masks`, as tensor.h takes them.
struct TensorJob {
  TensorSide source;
  TensorSide target;
  int width = 0;
  int height = 0;
  int channels = 0;
  int copied_bytes = 0;  ///< an element's size if it is copied bit for bit, and otherwise 0
  bool is_filled[most_tensor_channels]{};
  float fill = 0;
  float scale = 1;
  LargeIntegers large_integers = LargeIntegers::exact_or_nan;
  int masks = 0;  ///< for `merge_masks`, the source's channels; 0 for a copy
  std::ptrdiff_t mask_stride = 0;
};

// NOLINTEND(*-avoid-c-arrays)

}  // namespace blitlens::kernels
