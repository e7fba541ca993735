#include "ui/display.hpp"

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
#include "widgets/theme.hpp"
#include "widgets/upload_context.hpp"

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
  // Kept open, since an X server that loses its last client resets, and may turn Qt away meanwhile.
  static const Owned<xcb_connection_t, xcb_disconnect> connection(xcb_connect(nullptr, nullptr));
  return xcb_connection_has_error(connection.get()) == 0;
}

bool has_wayland() {
  // Without the variable, libwayland would try a default that Qt does not.
  return qEnvironmentVariableIsSet("WAYLAND_DISPLAY") &&
         Owned<wl_display, wl_display_disconnect>(wl_display_connect(nullptr)) != nullptr;
}

/// Qt aborts where it cannot start, and no exception can leave its handler.
void leave_if_fatal(QtMsgType type, const QMessageLogContext& context, const QString& message) {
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

  // Qt keeps references to its arguments. It gets none of the user's, which are not meant for it.
  static std::string name = "blitlens";
  static std::array<char*, 2> arguments{name.data(), nullptr};
  static int count = 1;
  const QtMessageHandler usual = qInstallMessageHandler(leave_if_fatal);
  auto application = std::make_unique<QApplication>(count, arguments.data());
  qInstallMessageHandler(usual);
  // Qt has just taken up the user's locale. Numbers are to read as they do in specs and presets.
  std::ignore = std::setlocale(LC_NUMERIC, "C");
  QLocale::setDefault(QLocale::c());
  return application;
}

std::unique_ptr<QApplication> start_viewer() {
  // Each file has threads of its own. glibc would deal them out among eight heaps for each core,
  // and every heap keeps what has been freed in it: a gigabyte in all, on 16 cores.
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
