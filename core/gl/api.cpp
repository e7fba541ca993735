#include "core/gl/api.hpp"

#include <cstdio>

namespace blitlens::gl {
namespace {

/// Returns the first pending GL error, and clears all pending errors.
GLenum take_errors() {
  constexpr int most_flags = 8;  // a lost context can report errors without end
  const GLenum first = glGetError();
  GLenum latest = first;
  for (int flag = 1; flag < most_flags && latest != GL_NO_ERROR; ++flag) {
    latest = glGetError();
  }
  return first;
}

}  // namespace

void check(std::string_view doing, const std::function<void()>& calls) {
  if (const GLenum earlier = take_errors(); earlier != GL_NO_ERROR) {
    fmt::print(stderr, "blitlens: an earlier OpenGL call failed with error {:#x}, before {}\n",
               earlier, doing);
  }
  calls();
  const GLenum error = take_errors();
  if (error == GL_OUT_OF_MEMORY) {
    throw Error("OpenGL ran out of memory while {}", doing);
  }
  if (error != GL_NO_ERROR) {
    throw Error("OpenGL error {:#x} while {}", error, doing);
  }
}

}  // namespace blitlens::gl
