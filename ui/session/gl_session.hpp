#pragma once

#include <cstdint>
#include <memory>

#include "ui/session/display.hpp"

namespace blitlens::ui {

enum class GlChoice : std::uint8_t {
  automatic,  ///< the display's GL if there is a display, otherwise headless EGL
  display,
  egl,
};

/// Provides OpenGL contexts to a program with no window. Create only one per process, on the main
/// thread.
class GlSession : Immovable {
 public:
  explicit GlSession(GlChoice choice);
  ~GlSession();

  /// Contexts from this factory must not outlive the session.
  const gl::ContextFactory& factory() const { return factory_; }

 private:
  std::unique_ptr<QApplication> application_;
  std::unique_ptr<DisplayGl> display_;
  gl::ContextFactory factory_;
};

}  // namespace blitlens::ui
