#pragma once

#include "core/gl/name.hpp"
#include "core/image/image.hpp"

namespace blitlens::gl {

/// A complete RGBA8 2D texture of one level and a fixed size. Its first row is the picture's top.
class Texture {
 public:
  /// GL_TEXTURE_2D, for CUDA and OpenCL interop calls that cannot include GL's headers.
  static constexpr unsigned target = 0x0DE1;

  explicit Texture(Size size);

  /// Throws if `size` exceeds GL_MAX_TEXTURE_SIZE.
  static void check_fits(Size size);

  unsigned name() const { return name_.get(); }
  Size size() const { return size_; }

  // These download the pixels to the host, and block until the download is complete.
  Image read() const { return read({.size = size_}); }
  Image read(const Rect& area) const;

 private:
  Name name_;
  Size size_;
};

}  // namespace blitlens::gl
