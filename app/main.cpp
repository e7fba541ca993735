#include <csignal>
#include <cstdio>
#include <exception>

#include "app/command_line.hpp"
#include "core/backends/common/kernel_monitor.hpp"
#include "core/media/io/library.hpp"
#include "core/media/io/url.hpp"
#include "core/source/blocking_source.hpp"
#include "ui/session/forced_exit.hpp"

namespace {

int report_error(int status, const char* message, const std::string& fix = {}) {
  // The message may quote an argument, such as a URL in the wrong place.
  fmt::print(stderr, "blitlens: {}{}{}\n", blitlens::text_without_secrets(message),
             fix.empty() ? "" : ". Fix: ", fix);
  return status;
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if stderr is closed
  using namespace blitlens;
  // Make a write past the file size limit fail like any other, so that the partial file is removed.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    ffmpeg::capture_log();
    kernel_time_limit();  // throws now if BLITLENS_KERNEL_TIMEOUT is invalid
    on_stuck_kernel(
        [](const KernelTimeout& timeout) { ui::exit_now(report_error(1, timeout.what())); });
    const auto [command, options] = app::parse_command_line(argc, argv);
    return command != nullptr ? command(options) : 0;
  } catch (const app::UsageError& error) {
    return report_error(2, error.what());
  } catch (const BadRequest& error) {
    return report_error(2, error.what());
  } catch (const SourceStalled& error) {
    return report_error(1, error.what(), "to wait longer, pass --timeout SECONDS, or 0 for ever");
  } catch (const Unavailable& unavailable) {
    return report_error(1, unavailable.what(), unavailable.refusal().fix);
  } catch (const std::exception& error) {
    return report_error(1, error.what());
  }
}
