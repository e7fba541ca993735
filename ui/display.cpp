#include "ui/display.hpp"

#include <array>
#include <clocale>
#include <string>
#include <tuple>

#include <QApplication>
#include <QLocale>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <xcb/xcb.h>

#include "core/base/error.hpp"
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

}  // namespace

bool has_display() {
  const Owned<xcb_connection_t, xcb_disconnect> connection(xcb_connect(nullptr, nullptr));
  return xcb_connection_has_error(connection.get()) == 0;
}

std::unique_ptr<QApplication> start_application() {
  if (!has_display()) {
    throw Unavailable(
        {"there is no display",
         "set DISPLAY to an X11 or XWayland server, or use a subcommand with --gl egl"});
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
  auto application = std::make_unique<QApplication>(count, arguments.data());
  // Qt has just taken up the user's locale. Numbers are to read as they do in specs and presets.
  std::ignore = std::setlocale(LC_NUMERIC, "C");
  QLocale::setDefault(QLocale::c());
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
