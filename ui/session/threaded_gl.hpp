#pragma once

#include <optional>
#include <string>

#include "core/base/error.hpp"

// The viewer fills textures on one thread and draws them on another, which not every driver allows.
namespace blitlens::ui {

/// A driver's GL_RENDERER and GL_VERSION, and the result of
/// QOpenGLContext::supportsThreadedOpenGL().
struct GlDriver {
  std::string renderer;
  std::string version;
  bool qt_supports_threads = true;
};

/// Why `driver` cannot be used from several threads, or nothing if it can.
std::optional<Refusal> why_no_threaded_gl(const GlDriver& driver);

/// Throws Unavailable if the current Qt context's driver cannot be used from several threads.
void require_threaded_gl();

}  // namespace blitlens::ui
