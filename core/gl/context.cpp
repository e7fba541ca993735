#include "core/gl/context.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

#include <execinfo.h>
#include <unistd.h>

#include "core/gl/api.hpp"

namespace blitlens::gl {
namespace {

std::string text(GLenum name) {
  const auto* value = reinterpret_cast<const char*>(glGetString(name));
  return value != nullptr ? value : "";
}

std::string_view debug_mode() {
  const char* mode = std::getenv("BLITLENS_GL_DEBUG");
  return mode != nullptr ? mode : "";
}

void GLAPIENTRY on_debug_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                 GLsizei /*length*/, const GLchar* message, const void* /*user*/) {
  if (type != GL_DEBUG_TYPE_ERROR) {
    return;
  }
  fmt::print(stderr, "blitlens: an OpenGL call failed: {}\n", message);
  std::array<void*, 24> stack{};
  backtrace_symbols_fd(stack.data(), backtrace(stack.data(), stack.size()), STDERR_FILENO);
  if (debug_mode() == "fatal") {
    std::abort();
  }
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
  if (!debug_mode().empty() && GLEW_KHR_debug) {
    glDebugMessageCallback(on_debug_message, nullptr);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);  // or a threaded driver reports later, from its thread
  }
}

std::string version_text() {
  return text(GL_VERSION);
}

std::string renderer() {
  return text(GL_RENDERER);
}

bool has_extension(std::string_view name) {
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) {
    if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i))) {
      return true;
    }
  }
  return false;
}

Facts facts() {
  return {{"renderer", renderer()},
          {"vendor", text(GL_VENDOR)},
          {"version", text(GL_VERSION)},
          {"interface", native_context().value_or(NativeContext{}).is_egl ? "EGL" : "GLX"}};
}

bool is_software(std::string_view renderer) {
  // A layer such as Zink or VirGL has its underlying renderer's name inside its own.
  constexpr std::array names{"llvmpipe", "softpipe", "SwiftShader", "Basic Render Driver"};
  return std::ranges::any_of(
      names, [&](const char* name) { return renderer.find(name) != std::string_view::npos; });
}

Refusal software_refusal(std::string_view renderer) {
  return {fmt::format("GL runs in software, on {}", renderer),
          "install the GPU's GL driver and unset LIBGL_ALWAYS_SOFTWARE; under Xvfb or VNC, set "
          "__GLX_VENDOR_LIBRARY_NAME=nvidia"};
}

void flush() {
  glFlush();
}

void finish() {
  glFinish();
}

}  // namespace blitlens::gl
