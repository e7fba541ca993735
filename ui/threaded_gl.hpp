#pragma once

#include <optional>
#include <string>

#include "core/base/error.hpp"

// The viewer fills textures on one thread and draws them on another, which not every driver allows.
namespace blitlens::ui {

/// A GL driver, as it names itself, and what QOpenGLContext::supportsThreadedOpenGL() says of it.
struct GlDriver {
  std::string renderer;
  std::string version;
  bool qt_supports_threads = true;
};

/// Empty if GL can be used on several threads.
std::optional<Refusal> why_no_threaded_gl(const GlDriver& driver);

/// Throws that as Unavailable, for the display's context that is current.
void require_threaded_gl();

}  // namespace blitlens::ui
