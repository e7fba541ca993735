#pragma once

#include <cstddef>

#include "core/backends/common/growing_buffer.hpp"
#include "core/filters/kernels/margin_parameters.h"

namespace blitlens {

/// The number of scratch images that also have a version with guard margins.
inline constexpr std::size_t padded_images = 4;

/// The layout of an image for a user's kernel, with guard margins before the first row and
/// after the last. The margins absorb reads and writes that are slightly out of bounds.
class PaddedLayout {
 public:
  static constexpr std::size_t margin_rows = 64;

  explicit PaddedLayout(const PictureFormat& format)
      : size_(format.size), row_bytes_(format.extent(0).row_bytes), pitch_(aligned_pitch(format)) {}

  /// The size of each margin, which is a multiple of any device's sub-buffer alignment.
  std::size_t margin_bytes() const {
    constexpr std::size_t unit = 64 << 10;
    return (((margin_rows * pitch_) / unit) + 1) * unit;
  }
  std::size_t picture_bytes() const { return pitch_ * size_.height; }
  std::size_t bytes() const { return picture_bytes() + (2 * margin_bytes()); }

  /// A view of the picture within an allocation of `bytes()` that begins at `start`.
  template <class Address>
  PixelView<Address> picture_in(Address start) const {
    return {{start + margin_bytes(), pitch_}, size_};
  }

  kernels::Margins margins() const {
    const auto words = [](std::size_t bytes) { return static_cast<int>(bytes / sizeof(unsigned)); };
    return {words(row_bytes_), size_.height, words(pitch_), words(margin_bytes())};
  }
  /// The number of work-groups that gives one work-item to each word of margin or row padding.
  int margin_groups() const {
    const auto [width, height, pitch, length] = margins();
    return divide_up((2 * length) + ((pitch - width) * height), kernels::margin_group_items);
  }

 private:
  Size size_;
  std::size_t row_bytes_;
  std::size_t pitch_;
};

}  // namespace blitlens
