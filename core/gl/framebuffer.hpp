#pragma once

#include "core/base/ownership.hpp"
#include "core/gl/name.hpp"
#include "core/gl/texture.hpp"

namespace blitlens::gl {

/// Binds a texture as the current context's draw and read framebuffer. The destructor restores the
/// previous binding.
class Framebuffer : Immovable {
 public:
  explicit Framebuffer(const Texture& texture);
  ~Framebuffer();

  unsigned name() const { return name_.get(); }

 private:
  Name name_;
  int bound_before_ = 0;
};

/// The name of the RGBA8 texture that the current draw framebuffer writes, or 0 if it writes
/// anything else. Leaves no texture bound to the active unit.
unsigned rgba8_draw_texture();

}  // namespace blitlens::gl
