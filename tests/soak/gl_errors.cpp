#include "tests/soak/gl_errors.hpp"

#include <array>
#include <atomic>

#include <QOpenGLContext>
#include <QOpenGLExtraFunctions>
#include <execinfo.h>
#include <fmt/format.h>
#include <unistd.h>

namespace blitlens::test {
namespace {

std::atomic<int>& gl_errors_seen() {
  static std::atomic<int> count;
  return count;
}

void on_gl_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                   GLsizei /*length*/, const GLchar* text, const void* /*user*/) {
  if (type == GL_DEBUG_TYPE_ERROR) {
    fmt::print(stderr, "{}\n", text);
    std::array<void*, 24> stack{};
    backtrace_symbols_fd(stack.data(), backtrace(stack.data(), stack.size()), STDERR_FILENO);
    ++gl_errors_seen();
  }
}

}  // namespace

void watch_for_gl_errors() {
  QOpenGLExtraFunctions& functions = *QOpenGLContext::currentContext()->extraFunctions();
  functions.glDebugMessageCallback(on_gl_message, nullptr);
  functions.glEnable(GL_DEBUG_OUTPUT);
}

int gl_error_count() {
  return gl_errors_seen();
}

}  // namespace blitlens::test
