#pragma once

#include <cstddef>
#include <optional>

#include "core/image/view.hpp"

namespace blitlens {

/// For RGBA8 rows that start on 128-byte lines, so that wide stores are aligned whatever the width.
constexpr std::size_t aligned_pitch(int width) {
  constexpr int line_bytes = 128;
  return static_cast<std::size_t>(divide_up(width * rgba_pixel_bytes, line_bytes)) * line_bytes;
}

/// Allocates only when a request is larger than any before it.
template <class Buffer>
class GrowingBuffer {
 public:
  /// Growing discards the contents. A new buffer is `Buffer(context..., bytes)`.
  template <class... Context>
  Buffer& reserve(std::size_t bytes, const Context&... context) {
    if (!buffer_ || bytes > bytes_) {
      buffer_.emplace(context..., bytes);
      bytes_ = bytes;
    }
    return *buffer_;
  }

  /// An RGBA8 image with an aligned pitch.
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
