// Separate from context.cpp because GLEW conflicts with the GLX header.
#include <EGL/egl.h>
#include <GL/glx.h>

#include "core/gl/context.hpp"

namespace blitlens::gl {

std::optional<NativeContext> native_context() {
  if (EGLContext context = eglGetCurrentContext()) {
    return NativeContext{.is_egl = true, .display = eglGetCurrentDisplay(), .context = context};
  }
  if (GLXContext context = glXGetCurrentContext()) {
    return NativeContext{.is_egl = false, .display = glXGetCurrentDisplay(), .context = context};
  }
  return std::nullopt;
}

}  // namespace blitlens::gl
