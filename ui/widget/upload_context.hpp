#pragma once

#include <memory>
#include <vector>

#include <QOffscreenSurface>
#include <QOpenGLContext>

#include "core/base/ownership.hpp"

namespace blitlens::ui {

/// The GL context in which images become textures. A widget's own exists only once the widget is
/// shown, and is replaced when it moves to another window. For the GUI thread.
class UploadContext : Immovable {
 public:
  /// One serves all who hold it. Throws Unavailable if there can be none.
  static std::shared_ptr<UploadContext> shared();

  UploadContext();

  /// While this lives, the context is current. Then the one that was before is again.
  class Scope : Immovable {
   public:
    explicit Scope(UploadContext& upload);
    ~Scope();

   private:
    QOpenGLContext* upload_;
    QOpenGLContext* before_;
    QSurface* surface_before_;
  };

  /// As GLX or EGL knows them.
  std::vector<const void*> share_group() const;

 private:
  QOffscreenSurface surface_;
  QOpenGLContext context_;
};

/// OpenGL 3.3 core.
QSurfaceFormat gl_format();

}  // namespace blitlens::ui
