#pragma once

#include <opencv2/core.hpp>

#include "core/gl/name.hpp"
#include "core/image/image.hpp"
#include "core/image/working_format.hpp"

namespace blitlens::gl {

/// A complete 2D texture of one level, in a working format. Its first row is the picture's top. A
/// shader reads a grey texture as equal R, G and B.
class Texture {
 public:
  /// GL_TEXTURE_2D, for CUDA and OpenCL interop calls that cannot include GL's headers.
  static constexpr unsigned target = 0x0DE1;

  explicit Texture(Size size, const PixelFormat& pixel = rgba8);

  /// Throws if `size` exceeds GL_MAX_TEXTURE_SIZE.
  static void check_fits(Size size);

  unsigned name() const { return name_.get(); }
  Size size() const { return format_.size; }
  const PictureFormat& format() const { return format_; }
  /// GL's name for the format, such as GL_RGBA8.
  unsigned internal_format() const;

  /// Replaces all pixels with rows without padding, from the host or at an offset in the bound PBO.
  void write(const void* pixels) const;

  /// Queues a copy of all pixels, as rows without padding, to the start of a GL buffer.
  void copy_to_buffer(unsigned buffer) const;

  // These download the pixels to the host, and block until the download is complete.

  /// Converts to RGBA8, with no display transform.
  Image read() const { return read({.size = size()}); }
  Image read(const Rect& area) const;
  /// In the texture's own format.
  cv::Mat read_values() const { return read_values({.size = size()}); }
  cv::Mat read_values(const Rect& area) const;

 private:
  void download(const Rect& area, void* pixels) const;

  Name name_;
  PictureFormat format_;
};

}  // namespace blitlens::gl
