#include <cstdio>
#include <memory>
#include <optional>
#include <utility>

#include <QApplication>
#include <QMessageBox>

#include "app/options.hpp"
#include "core/api/play/function_source.hpp"
#include "core/source/remote/receiver.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/session/display.hpp"
#include "ui/session/forced_exit.hpp"
#include "ui/session/threaded_gl.hpp"
#include "ui/widget/text.hpp"
#include "ui/window/main_window.hpp"

namespace blitlens::app {

namespace {

/// The saved preferences, overridden by any options on the command line.
ui::Preferences startup_choices(const Options& options) {
  ui::Preferences choices = ui::load_preferences();
  if (options.imshow_socket) {  // a program's picture must appear as it is
    choices.is_for_a_sender = true;
    choices.chain.clear();
    choices.view_settings.comparison = Comparison::off;
    choices.geometry.clear();  // or its windows would all be in one place
    choices.warnings.clear();
  }
  const auto override_if_given = [&](const char* option, auto& choice, const auto& value) {
    if (options.given.contains(option)) {
      choice = value;
    }
  };
  override_if_given("--strategy", choices.strategy, options.settings.strategy);
  override_if_given("--preset", choices.chain, options.chain);
  override_if_given("--filter", choices.chain, options.chain);
  override_if_given("--no-overlap", choices.overlap, options.settings.overlap);
  override_if_given("--decoder", choices.decoder, options.decoder);
  override_if_given("--cache", choices.cache_bytes, options.cache_bytes);
  override_if_given("--display-range", choices.range_fit, options.range_fit);
  choices.view_settings.display = options.display;
  choices.preset = options.preset;
  choices.colour = options.settings.colour;
  choices.deinterlace = options.settings.deinterlace;
  choices.plays_sound = options.has_sound;
  choices.devices = options.devices;
  return choices;
}

/// Checks that the display's OpenGL is usable, since Qt crashes if it is not. A failure is reported
/// on stderr, and in a message box for users who have no terminal.
bool check_display_gl() {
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

OpenRequest first_request(const Options& options) {
  OpenRequest request{.input = options.input, .paused = options.paused};
  if (const Duration* time = std::get_if<Duration>(&options.start)) {
    request.time = *time;
  } else {
    request.frame = std::get<FrameNumber>(options.start);
  }
  return request;
}

/// The program that has started this viewer with `imshow` or `play`. Null if there is none.
std::shared_ptr<remote::Receiver> accept_caller(const Options& options) {
  // The receiver runs only while the window exists, and quitting closes the window.
  const auto quit = [] {
    QMetaObject::invokeMethod(qApp, &QApplication::quit, Qt::QueuedConnection);
  };
  return options.imshow_socket ? remote::accept_sender(*options.imshow_socket, quit) : nullptr;
}

/// Opens the file that a program has given to `play`, with each frame passing through its function.
OpenRequest play_request(std::shared_ptr<remote::Receiver> caller, remote::Message play) {
  OpenRequest request{.input = Input(play.text),
                      .paused = (play.flags & remote::play_starts_paused) != 0};
  request.make_source = [link = std::make_shared<api::FunctionLink>(
                             std::move(caller), std::move(play))](const auto&... arguments) {
    return std::make_unique<api::FunctionSource>(link, arguments...);
  };
  return request;
}

}  // namespace

int view(const Options& options) {
  if (options.gl == ui::GlChoice::egl) {
    throw UsageError("the viewer needs the display's GL; --gl egl is for the subcommands");
  }
  require_devices(options.devices);
  std::shared_ptr<remote::Receiver> caller = accept_caller(options);
  std::optional<remote::Message> play = caller ? caller->take_play_request() : std::nullopt;
  const auto application = ui::start_viewer();
  if (!check_display_gl()) {
    return 1;
  }
  ui::MainWindow window(startup_choices(options));
  OpenRequest request = first_request(options);
  if (play) {
    request = play_request(std::move(caller), std::move(*play));
  } else if (caller) {
    window.caller().set_events(caller->events());
    request.input = Input(caller->title());
    request.producer = std::move(caller);
  } else if (request.input.path.empty()) {
    request.input = ui::demo_clip();
  }
  if (options.compare) {
    request.second = SecondVideo{*options.compare, options.offset.value_or(0)};
    if (options.offset) {
      window.comparer().presume_offset(*options.compare, *options.offset);
    }
  }
  window.open(request, options.more_inputs);
  request = {};  // the receiver's end tells the sender that the window has let go of it
  window.show();
  const int status = QApplication::exec();
  ui::exit_at_deadline(status);  // the window stored the settings as it closed
  return status;
}

}  // namespace blitlens::app
