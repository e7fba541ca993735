// Separate from context.cpp because GLEW conflicts with the GLX header.
#include <array>
#include <cstdlib>

#include <EGL/egl.h>
#include <EGL/eglext.h>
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

// The handle is one more context in the share group, which is never made current.
std::shared_ptr<void> keep_share_group_alive() {
  if (EGLContext current = eglGetCurrentContext()) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext spare = eglCreateContext(display, EGL_NO_CONFIG_KHR, current, nullptr);
    if (spare == EGL_NO_CONTEXT) {
      return nullptr;
    }
    return {spare, [display](EGLContext context) { eglDestroyContext(display, context); }};
  }
  GLXContext current = glXGetCurrentContext();
  if (current == nullptr) {
    return nullptr;
  }
  Display* display = glXGetCurrentDisplay();
  int screen = 0;
  std::array<int, 3> wanted{GLX_FBCONFIG_ID, 0, 0};
  glXQueryContext(display, current, GLX_SCREEN, &screen);
  glXQueryContext(display, current, GLX_FBCONFIG_ID, &wanted[1]);
  int count = 0;
  GLXFBConfig* configs = glXChooseFBConfig(display, screen, wanted.data(), &count);
  const Owned<void, std::free> list(static_cast<void*>(configs));  // Xlib allocates with malloc
  GLXContext spare =
      count > 0 ? glXCreateNewContext(display, *configs, GLX_RGBA_TYPE, current, 1) : nullptr;
  if (spare == nullptr) {
    return nullptr;
  }
  return {spare, [display](GLXContext context) { glXDestroyContext(display, context); }};
}

}  // namespace blitlens::gl
