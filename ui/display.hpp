#pragma once

#include <memory>

#include "core/base/ownership.hpp"
#include "core/gl/context.hpp"

class QApplication;
class QOffscreenSurface;

namespace blitlens::ui {

/// Whether an X11 or Wayland server answers. Qt aborts the process if it is left to find out for
/// itself.
bool has_display();

/// Starts Qt with OpenGL 3.3 core, and with all contexts sharing objects. Throws Unavailable if
/// there is no display.
std::unique_ptr<QApplication> start_application();

/// The same, in a program that is to show the viewer. Call it before any thread has been started.
std::unique_ptr<QApplication> start_viewer();

/// The display's GL for one thread at a time, any thread, sharing objects with every window.
/// Made and destroyed on the GUI thread, and it outlives its contexts.
class DisplayGl : Immovable {
 public:
  DisplayGl();
  ~DisplayGl();

  gl::ContextFactory factory() const;

 private:
  std::unique_ptr<QOffscreenSurface> surface_;
};

}  // namespace blitlens::ui
