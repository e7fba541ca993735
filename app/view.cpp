#include <cstdio>

#include <QApplication>
#include <QMessageBox>

#include "app/options.hpp"
#include "ui/demo_clip.hpp"
#include "ui/display.hpp"
#include "ui/forced_exit.hpp"
#include "ui/main_window.hpp"
#include "ui/threaded_gl.hpp"
#include "widgets/text.hpp"

namespace blitlens::app {

namespace {

/// What was stored, except where the command line says otherwise.
ui::Choices choices_for(const Options& options) {
  ui::Choices choices = ui::load_choices();
  const auto heed = [&](const char* option, auto& choice, const auto& value) {
    if (options.given.contains(option)) {
      choice = value;
    }
  };
  heed("--strategy", choices.strategy, options.settings.strategy);
  heed("--preset", choices.chain, options.chain);
  heed("--filter", choices.chain, options.chain);
  heed("--no-overlap", choices.overlap, options.settings.overlap);
  heed("--decoder", choices.decoder, options.decoder);
  heed("--cache", choices.cache_bytes, options.cache_bytes);
  choices.preset = options.preset;
  choices.colour = options.settings.colour;
  choices.devices = options.devices;
  return choices;
}

/// Qt crashes if it is left to find out for itself. The box is for those who have no terminal.
bool has_gl_or_says_why() {
  const std::optional<Refusal> refusal = refusal_from([] {
    const ui::DisplayGl display;
    const auto context = display.factory()();
    ui::require_threaded_gl();
  });
  if (refusal) {
    fmt::print(stderr, "blitlens: {}. Fix: {}\n", refusal->reason, refusal->fix);
    QMessageBox box(QMessageBox::Critical, "Blitlens",
                    "Video cannot be shown: " + ui::to_qt(refusal->reason) + '.');
    box.setTextFormat(Qt::PlainText);
    box.setInformativeText("Fix: " + ui::to_qt(refusal->fix) + '.');
    box.exec();
  }
  return !refusal;
}

}  // namespace

int view(const Options& options) {
  if (options.gl == ui::GlChoice::egl) {
    throw UsageError("the viewer needs the display's GL; --gl egl is for the subcommands");
  }
  require_devices(options.devices);
  const auto application = ui::start_viewer();
  if (!has_gl_or_says_why()) {
    return 1;
  }
  ui::MainWindow window(choices_for(options));
  window.open({.input = options.input.path.empty() ? ui::demo_clip() : options.input,
               .frame = options.frames.empty() ? 0 : options.frames.front(),
               .paused = options.paused});
  window.show();
  const int status = QApplication::exec();
  ui::exit_at_deadline(status);  // the window stored the settings as it closed
  return status;
}

}  // namespace blitlens::app
