#include "ui/session/display.hpp"

#include <array>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <tuple>

#include <QApplication>
#include <QLocale>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <malloc.h>
#include <wayland-client-core.h>
#include <xcb/xcb.h>

#include "core/base/error.hpp"
#include "ui/widget/theme.hpp"
#include "ui/widget/upload_context.hpp"

namespace blitlens::ui {
namespace {

class SharedContext final : public gl::Context {
 public:
  explicit SharedContext(QOffscreenSurface& surface) {
    context_.setShareContext(QOpenGLContext::globalShareContext());
    if (!context_.create() || !context_.makeCurrent(&surface)) {
      throw Unavailable({"the display offers no OpenGL 3.3",
                         "install the GPU's driver, or Mesa (libgl1-mesa-dri)"});
    }
    gl::load_functions();
  }

  ~SharedContext() override { context_.doneCurrent(); }

 private:
  QOpenGLContext context_;
};

bool has_x11() {
  // The connection stays open, since an X server resets when its last client leaves, and may refuse
  // Qt's connection during the reset.
  static const Owned<xcb_connection_t, xcb_disconnect> connection(xcb_connect(nullptr, nullptr));
  return xcb_connection_has_error(connection.get()) == 0;
}

bool has_wayland() {
  // Without WAYLAND_DISPLAY, libwayland would try a default socket that Qt does not try.
  return qEnvironmentVariableIsSet("WAYLAND_DISPLAY") &&
         Owned<wl_display, wl_display_disconnect>(wl_display_connect(nullptr)) != nullptr;
}

/// A Qt message handler that turns a fatal start-up error into exit status 1. Qt would abort, and a
/// handler cannot throw.
void exit_on_fatal_message(QtMsgType type, const QMessageLogContext& context,
                           const QString& message) {
  if (type == QtFatalMsg) {
    fmt::print(stderr, "blitlens: Qt cannot use the display: {}\n",
               message.section('\n', 0, 0).toStdString());
    std::_Exit(1);
  }
  fmt::print(stderr, "{}\n", qFormatLogMessage(type, context, message).toStdString());
}

}  // namespace

bool has_display() {
  return has_wayland() || has_x11();
}

std::unique_ptr<QApplication> start_application() {
  if (!has_display()) {
    throw Unavailable({"there is no display",
                       "set DISPLAY or WAYLAND_DISPLAY, or use a subcommand with --gl egl"});
  }
  QSurfaceFormat::setDefaultFormat(gl_format());
  QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  QApplication::setOrganizationName("Blitlens");
  QApplication::setApplicationName("Blitlens");
  QApplication::setApplicationVersion(BLITLENS_VERSION);

  // Qt keeps references to argc and argv, so they are static. The user's arguments are not meant
  // for Qt, and are not passed.
  static std::string name = "blitlens";
  static std::array<char*, 2> arguments{name.data(), nullptr};
  static int count = 1;
  const QtMessageHandler previous_handler = qInstallMessageHandler(exit_on_fatal_message);
  auto application = std::make_unique<QApplication>(count, arguments.data());
  qInstallMessageHandler(previous_handler);
  // Qt has just applied the user's locale. Restore C number formats, as used in filter specs and
  // presets.
  std::ignore = std::setlocale(LC_NUMERIC, "C");
  QLocale::setDefault(QLocale::c());
  return application;
}

std::unique_ptr<QApplication> start_viewer() {
  // Each open file has its own threads. glibc would spread them over eight malloc arenas per core,
  // and every arena keeps its freed memory: a gigabyte in all on 16 cores.
  mallopt(M_ARENA_MAX, 1);
  auto application = start_application();
  theme::apply();
  return application;
}

DisplayGl::DisplayGl() : surface_(std::make_unique<QOffscreenSurface>()) {
  surface_->create();
}

DisplayGl::~DisplayGl() = default;

gl::ContextFactory DisplayGl::factory() const {
  return [surface = surface_.get()] { return std::make_unique<SharedContext>(*surface); };
}

}  // namespace blitlens::ui
