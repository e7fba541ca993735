#include <csignal>
#include <cstdio>
#include <exception>

#include "app/command_line.hpp"
#include "core/backend/kernel_monitor.hpp"
#include "core/media/library.hpp"
#include "ui/forced_exit.hpp"

namespace {

int complain(int status, const char* message, const std::string& fix = {}) {
  fmt::print(stderr, "blitlens: {}{}{}\n", message, fix.empty() ? "" : ". Fix: ", fix);
  return status;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if stderr is closed
  using namespace blitlens;
  // So that a write beyond the limit on a file's size fails like any other, and is cleared away.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    ffmpeg::capture_log();
    kernel_time_limit();  // throws now if the environment sets a bad one
    on_stuck_kernel(
        [](const KernelTimeout& timeout) { ui::exit_now(complain(1, timeout.what())); });
    const auto [command, options] = app::parse_command_line(argc, argv);
    return command != nullptr ? command(options) : 0;
  } catch (const app::UsageError& error) {
    return complain(2, error.what());
  } catch (const BadRequest& error) {
    return complain(2, error.what());
  } catch (const Unavailable& unavailable) {
    return complain(1, unavailable.what(), unavailable.refusal().fix);
  } catch (const std::exception& error) {
    return complain(1, error.what());
  }
}
