#pragma once

#include "core/base/ownership.hpp"
#include "core/gl/texture.hpp"

namespace blitlens::gl {

/// A texture's storage under a name that other APIs understand. It must go before the texture does.
class EglImage : Immovable {
 public:
  /// Throws Unavailable unless the current context is EGL's.
  explicit EglImage(const Texture& texture);
  ~EglImage();

  void* get() const { return image_; }

 private:
  void* display_ = nullptr;
  void* image_ = nullptr;
};

}  // namespace blitlens::gl
