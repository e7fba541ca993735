#pragma once

// For the sources of core/gl alone: GLEW cannot share a translation unit with Qt's GL headers.
#include <GL/glew.h>

#include <string_view>

#include "core/base/error.hpp"

namespace blitlens::gl {

/// Throws if any GL call has failed since the last check. For set-up, not for every frame: it
/// synchronises with a threaded driver.
inline void check(std::string_view doing) {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) {
    throw Error("OpenGL ran out of memory while {}", doing);
  }
  if (error != GL_NO_ERROR) {
    throw Error("OpenGL error {:#x} while {}", error, doing);
  }
}

}  // namespace blitlens::gl
