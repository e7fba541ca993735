#pragma once

#include <cstddef>
#include <optional>

#include "core/image/view.hpp"

namespace blitlens {

/// The pitch of a working image, rounded up to 128 bytes so that wide stores are aligned at any
/// width.
inline std::size_t aligned_pitch(const PictureFormat& format) {
  constexpr std::size_t line_bytes = 128;
  return (format.extent(0).row_bytes + line_bytes - 1) / line_bytes * line_bytes;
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

  /// Reserves a working image with an aligned pitch, and returns a view of it.
  template <class... Context>
  auto image(const PictureFormat& format, const Context&... context) {
    const std::size_t pitch = aligned_pitch(format);
    auto start = reserve(pitch * format.size.height, context...).start();
    return PixelView<decltype(start)>{{start, pitch}, format.size};
  }

 private:
  std::optional<Buffer> buffer_;
  std::size_t bytes_ = 0;
};

}  // namespace blitlens
