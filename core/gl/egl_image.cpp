#include "core/gl/egl_image.hpp"

#include <array>
#include <cstdint>

#include <EGL/egl.h>

#include "core/base/error.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl {

EglImage::EglImage(const Texture& texture) {
  const NativeContext native = native_context().value_or(NativeContext{});
  if (!native.is_egl) {
    throw Unavailable({"an EGLImage needs EGL, and this GL context is GLX's", use_headless_egl});
  }
  display_ = native.display;
  constexpr std::array<EGLAttrib, 3> attributes{EGL_IMAGE_PRESERVED, EGL_TRUE, EGL_NONE};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): EGL passes GL's names as pointers
  auto* name = reinterpret_cast<EGLClientBuffer>(std::uintptr_t{texture.name()});
  finish();
  image_ = eglCreateImage(display_, native.context, EGL_GL_TEXTURE_2D, name, attributes.data());
  if (image_ == EGL_NO_IMAGE) {
    throw Error("eglCreateImage: EGL error {:#x}", eglGetError());
  }
  finish();
}

EglImage::~EglImage() {
  eglDestroyImage(display_, image_);
}

}  // namespace blitlens::gl
