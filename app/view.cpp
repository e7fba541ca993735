#include <QApplication>

#include "app/options.hpp"
#include "ui/demo_clip.hpp"
#include "ui/main_window.hpp"
#include "ui/theme.hpp"

namespace blitlens::app {

int view(const Options& options) {
  if (options.gl == ui::GlChoice::egl) {
    throw UsageError("the viewer needs the display's GL; --gl egl is for the subcommands");
  }
  require_devices(options.devices);
  const auto application = ui::start_application();
  ui::theme::apply();
  ui::MainWindow window(options.settings, options.decoder, options.devices);
  window.open({.path = options.file.empty() ? ui::demo_clip() : options.file,
               .frame = options.frames.empty() ? 0 : options.frames.front(),
               .paused = options.paused});
  window.show();
  return QApplication::exec();
}

}  // namespace blitlens::app
