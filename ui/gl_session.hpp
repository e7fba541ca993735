#pragma once

#include <cstdint>
#include <memory>

#include "ui/display.hpp"

namespace blitlens::ui {

enum class GlChoice : std::uint8_t {
  automatic,  ///< the display's GL if there is a display, otherwise headless EGL
  display,
  egl,
};

/// GL for a program with no window. One per process, on the main thread.
class GlSession : Immovable {
 public:
  explicit GlSession(GlChoice choice);
  ~GlSession();

  /// Its contexts must not outlive the session.
  const gl::ContextFactory& factory() const { return factory_; }

 private:
  std::unique_ptr<QApplication> application_;
  std::unique_ptr<DisplayGl> display_;
  gl::ContextFactory factory_;
};

}  // namespace blitlens::ui
