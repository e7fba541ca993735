#pragma once

#include <cstddef>

#include "core/backends/common/growing_buffer.hpp"
#include "core/filters/kernels/margin_parameters.h"

namespace blitlens {

/// How many of the scratch images also exist with margins.
inline constexpr std::size_t padded_images = 3;

/// An RGBA8 image for a user's kernel, with a margin before its first row and after its last. The
/// margins take the reads and writes of a kernel whose indices are a little off.
class PaddedLayout {
 public:
  static constexpr std::size_t margin_rows = 64;

  explicit PaddedLayout(Size size) : size_(size), pitch_(aligned_pitch(size.width)) {}

  /// A multiple of any device's alignment for a sub-buffer.
  std::size_t margin_bytes() const {
    constexpr std::size_t unit = 64 << 10;
    return (((margin_rows * pitch_) / unit) + 1) * unit;
  }
  std::size_t picture_bytes() const { return pitch_ * size_.height; }
  std::size_t bytes() const { return picture_bytes() + (2 * margin_bytes()); }

  /// The picture, in `bytes()` of memory from `start`.
  template <class Address>
  RgbaView<Address> picture_in(Address start) const {
    return {{start + margin_bytes(), pitch_}, size_};
  }

  kernels::Margins margins() const {
    return {size_.width, size_.height, static_cast<int>(pitch_ / rgba_pixel_bytes),
            static_cast<int>(margin_bytes() / rgba_pixel_bytes)};
  }
  /// Enough work-groups for one item to each pixel of the margins and of the rows' padding.
  int margin_groups() const {
    const auto [width, height, pitch, length] = margins();
    return divide_up((2 * length) + ((pitch - width) * height), kernels::margin_group_items);
  }

 private:
  Size size_;
  std::size_t pitch_;
};

}  // namespace blitlens
