#pragma once

#include "core/base/ownership.hpp"
#include "core/gl/texture.hpp"

namespace blitlens::gl {

/// An EGLImage that shares a texture's storage with other APIs. Destroy it before the texture.
class EglImage : Immovable {
 public:
  /// Throws Unavailable unless the current context is an EGL context. Blocks until GL is idle.
  explicit EglImage(const Texture& texture);
  ~EglImage();

  void* get() const { return image_; }

 private:
  void* display_ = nullptr;
  void* image_ = nullptr;
};

}  // namespace blitlens::gl
