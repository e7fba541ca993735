// blitlens-soak ACTIONS CYCLES SEED
//
// Performs ACTIONS random actions in one window, and then opens and closes CYCLES windows. The run
// fails on a wrong picture, a message, a GL error or a hang. A long run also fails if memory,
// threads or open files grow.

#include <cstdio>

#include <QApplication>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/media/io/library.hpp"
#include "tests/soak/bare_window.hpp"
#include "tests/soak/random_user.hpp"
#include "tests/soak/resource_monitor.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

bool soak(RandomUser& user, int actions, int cycles) {
  ResourceMonitor monitor;
  auto began = Clock::now();
  const auto seconds = [&] {
    return in_seconds(Clock::now() - std::exchange(began, Clock::now()));
  };

  user.open_window();
  for (int done = 1; done <= actions; ++done) {
    user.act();
    if (done % 200 == 0) {
      user.tidy_up();
      // A cache fills in a few steps and levels off, whereas a leak keeps climbing.
      fmt::print("{:5} after {:4.0f} s:{}\n", done, in_seconds(Clock::now() - began),
                 monitor.read());
    }
  }
  // A short run may never have drawn these.
  user.compare_two_videos();
  user.watch_a_pipe();
  user.close_window();
  fmt::print("{} actions on {} strategies under {}: {:.0f} s\n", actions, user.strategy_count(),
             QApplication::platformName().toStdString(), seconds());
  const WidgetChanges changes = user.widget_changes();
  fmt::print("  the picture was resized {} times, and moved to {} other windows\n", changes.resizes,
             changes.moves);
  const bool is_steady = monitor.report_is_steady(
      [&] { return heap_kept_by_a_bare_widget({changes.resizes / 3, changes.moves / 3}); });

  for (int done = 0; done < cycles; ++done) {
    user.open_window();
    user.act();
    user.act();
    user.close_window();
    monitor.read();
  }
  fmt::print("{} windows opened and closed: {:.0f} s\n", cycles, seconds());
  return monitor.report_is_steady([&] { return heap_kept_by_bare_windows(cycles / 3); }) &&
         is_steady;
}

}  // namespace
}  // namespace blitlens::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): which fails the run too
  using namespace blitlens;
  const std::vector<std::string> arguments(argv, argv + argc);
  if (arguments.size() != 4) {
    fmt::print(stderr, "usage: blitlens-soak ACTIONS CYCLES SEED\n");
    return 2;
  }
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  qputenv("XDG_CONFIG_HOME", test::scratch_folder().c_str());
  qputenv("SDL_AUDIODRIVER", "dummy");
  ffmpeg::capture_log();
  // Abort at the first failing GL call, and name the call.
  qputenv("BLITLENS_GL_DEBUG", "fatal");
  const auto application = ui::start_viewer();
  test::RandomUser user(std::stoi(arguments[3]));
  try {
    return test::soak(user, std::stoi(arguments[1]), std::stoi(arguments[2])) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "FAILED with seed {}: {}\nafter: {}\n", arguments[3], error.what(),
               fmt::join(user.history(), "; "));
    return 1;
  }
}
