#pragma once

#include <memory>
#include <vector>

#include <QOffscreenSurface>
#include <QOpenGLContext>

#include "core/base/ownership.hpp"

namespace blitlens::ui {

/// The offscreen GL context in which images are rendered into textures. A widget's own context
/// cannot be used, because it exists only once the widget is shown, and is replaced when the widget
/// moves to another window. For the GUI thread.
class UploadContext : Immovable {
 public:
  /// Returns the instance that all widgets share, creating it if necessary. Throws Unavailable if
  /// OpenGL 3.3 is not available.
  static std::shared_ptr<UploadContext> shared();

  UploadContext();

  /// Makes the upload context current for its lifetime, and then restores the previous context.
  class Scope : Immovable {
   public:
    explicit Scope(UploadContext& upload);
    ~Scope();

   private:
    QOpenGLContext* upload_;
    QOpenGLContext* before_;
    QSurface* surface_before_;
  };

  /// The GLX or EGL handles of all the contexts that share objects with this context.
  std::vector<const void*> share_group() const;

 private:
  QOffscreenSurface surface_;
  QOpenGLContext context_;
};

/// The surface format that Blitlens's contexts use: OpenGL 3.3, core profile.
QSurfaceFormat gl_format();

}  // namespace blitlens::ui
