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

}  // namespace blitlens::gl
