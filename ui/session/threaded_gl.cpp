#include "ui/session/threaded_gl.hpp"

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QVersionNumber>

#include "core/gl/context.hpp"

namespace blitlens::ui {

std::optional<Refusal> why_no_threaded_gl(const GlDriver& driver) {
  // supportsThreadedOpenGL() is meant for Qt Quick, which draws to windows from a thread. It is
  // also false for drivers whose offscreen contexts are safe: llvmpipe, NVIDIA's under Wayland, and
  // nouveau, which has been thread-safe since Mesa 22.3.
  const QString version = QString::fromStdString(driver.version);
  const bool is_known_safe =
      gl::is_software(driver.renderer) || version.contains("NVIDIA") ||
      QVersionNumber::fromString(version.section("Mesa ", 1)) >= QVersionNumber(22, 3);
  if (driver.qt_supports_threads || is_known_safe) {
    return std::nullopt;
  }
  return Refusal{
      fmt::format("Qt reports that {} cannot be used from several threads", driver.renderer),
      "update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1; QT_OPENGL_NO_SANITY_CHECK=1 "
      "tries it anyway"};
}

void require_threaded_gl() {
  const auto* version = reinterpret_cast<const char*>(
      QOpenGLContext::currentContext()->functions()->glGetString(GL_VERSION));
  const GlDriver driver{gl::renderer(), version, QOpenGLContext::supportsThreadedOpenGL()};
  if (const std::optional<Refusal> refusal = why_no_threaded_gl(driver)) {
    throw Unavailable(*refusal);
  }
}

}  // namespace blitlens::ui
