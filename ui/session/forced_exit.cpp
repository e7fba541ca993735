#include "ui/session/forced_exit.hpp"

#include <csignal>
#include <cstdlib>
#include <thread>
#include <tuple>

#include "core/base/pending_files.hpp"

namespace blitlens::ui {

void exit_now(int status) {
  const auto no_more_files = PendingFiles::discard_all();
  std::_Exit(status);
}

void exit_by_signal(int number) {
  const auto no_more_files = PendingFiles::discard_all();
  std::ignore = std::signal(number, SIG_DFL);
  std::ignore = std::raise(number);
  std::_Exit(128 + number);  // PID 1 in a container is not killed by its own signals
}

void exit_at_deadline(int status) {
  std::thread([status] {
    std::this_thread::sleep_for(exit_deadline);
    exit_now(status);
  }).detach();
}

}  // namespace blitlens::ui
