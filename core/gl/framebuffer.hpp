#pragma once

#include "core/base/ownership.hpp"
#include "core/gl/name.hpp"
#include "core/gl/texture.hpp"

namespace blitlens::gl {

/// While this lives, the current context draws into the texture and reads from it.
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
