#pragma once

#include "core/gl/name.hpp"
#include "core/image/image.hpp"

namespace blitlens::gl {

/// A complete RGBA8 2D texture of one level and a fixed size. Its first row is the picture's top.
class Texture {
 public:
  /// GL_TEXTURE_2D, for the calls that register it.
  static constexpr unsigned target = 0x0DE1;

  explicit Texture(Size size);

  /// Throws if GL has no texture that large.
  static void check_fits(Size size);

  unsigned name() const { return name_.get(); }
  Size size() const { return size_; }

  // These download, and block until that is done.
  Image read() const { return read({.size = size_}); }
  Image read(const Rect& area) const;

 private:
  Name name_;
  Size size_;
};

}  // namespace blitlens::gl
