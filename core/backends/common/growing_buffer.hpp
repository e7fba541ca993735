#pragma once

#include <cstddef>
#include <optional>

#include "core/image/view.hpp"

namespace blitlens {

/// The pitch of RGBA8 rows, rounded up to 128 bytes so that wide stores are aligned at any width.
constexpr std::size_t aligned_pitch(int width) {
  constexpr int line_bytes = 128;
  return static_cast<std::size_t>(divide_up(width * rgba_pixel_bytes, line_bytes)) * line_bytes;
}

/// A buffer that reallocates only when a request is larger than any earlier one.
template <class Buffer>
class GrowingBuffer {
 public:
  /// Returns a buffer of at least `bytes`. Growing discards the contents, and constructs
  /// `Buffer(context..., bytes)`.
  template <class... Context>
  Buffer& reserve(std::size_t bytes, const Context&... context) {
    if (!buffer_ || bytes > bytes_) {
      buffer_.emplace(context..., bytes);
      bytes_ = bytes;
    }
    return *buffer_;
  }

  /// Reserves an RGBA8 image with an aligned pitch, and returns a view of it.
  template <class... Context>
  auto image(Size size, const Context&... context) {
    const std::size_t pitch = aligned_pitch(size.width);
    auto start = reserve(pitch * size.height, context...).start();
    return RgbaView<decltype(start)>{{start, pitch}, size};
  }

 private:
  std::optional<Buffer> buffer_;
  std::size_t bytes_ = 0;
};

}  // namespace blitlens
