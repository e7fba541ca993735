#pragma once

#include <memory>

#include "core/base/ownership.hpp"
#include "core/gl/context.hpp"

class QApplication;
class QOffscreenSurface;

namespace blitlens::ui {

/// Whether an X11 or Wayland server accepts connections. Check before starting Qt, which aborts the
/// process if there is none.
bool has_display();

/// Starts Qt with OpenGL 3.3 core, and with all contexts sharing objects. Throws Unavailable if
/// there is no display.
std::unique_ptr<QApplication> start_application();

/// Like `start_application`, and also sets up the viewer's theme and malloc. Call it before
/// starting any thread.
std::unique_ptr<QApplication> start_viewer();

/// Creates contexts on the display's OpenGL that share objects with every window. Any thread may
/// use the factory, but only one at a time. Create and destroy this object on the GUI thread; it
/// must outlive its contexts.
class DisplayGl : Immovable {
 public:
  DisplayGl();
  ~DisplayGl();

  gl::ContextFactory factory() const;

 private:
  std::unique_ptr<QOffscreenSurface> surface_;
};

}  // namespace blitlens::ui
