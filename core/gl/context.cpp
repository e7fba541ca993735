#include "core/gl/context.hpp"

#include <mutex>

#include "core/gl/api.hpp"

namespace blitlens::gl {
namespace {

std::string text(GLenum name) {
  const auto* value = reinterpret_cast<const char*>(glGetString(name));
  return value != nullptr ? value : "";
}

}  // namespace

void load_functions() {
  static std::once_flag loaded;
  std::call_once(loaded, [] {
    glewExperimental = GL_TRUE;
    // Under EGL, GLEW loads GL itself and then complains that it finds no GLX.
    const GLenum status = glewInit();
    if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
      throw Error("glewInit: {}", reinterpret_cast<const char*>(glewGetErrorString(status)));
    }
    if (!GLEW_VERSION_3_3) {
      throw Unavailable(
          {fmt::format("OpenGL 3.3 is needed, and {} offers {}", renderer(), text(GL_VERSION)),
           "update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1"});
    }
  });
}

std::string renderer() {
  return text(GL_RENDERER);
}

Facts facts() {
  return {{"renderer", renderer()},
          {"vendor", text(GL_VENDOR)},
          {"version", text(GL_VERSION)},
          {"interface", native_context().value_or(NativeContext{}).is_egl ? "EGL" : "GLX"}};
}

void finish() {
  glFinish();
}

}  // namespace blitlens::gl
