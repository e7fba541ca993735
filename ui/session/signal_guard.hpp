#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <thread>

#include "core/base/ownership.hpp"

namespace blitlens::ui {

/// While this object exists, SIGINT, SIGTERM and SIGHUP call a function instead of ending the
/// program, so that work can be cleaned up first. SIGXFSZ and SIGPIPE are ignored, so the write
/// that caused them just fails. Only one instance may exist at a time.
class SignalGuard : Immovable {
 public:
  /// `on_signal` is called at most once, on a separate thread. If this object still exists
  /// `exit_deadline` later, unfinished files are removed and the signal ends the program.
  explicit SignalGuard(std::function<void()> on_signal);
  /// On a signal, removes unfinished files and ends the program at once. For work that needs no
  /// other clean-up.
  SignalGuard();
  ~SignalGuard();

  /// Starts the deadline again, for work that goes on after a signal in order to keep its result. A
  /// second signal then ends the program when the deadline next passes. Any thread may call it.
  static void note_progress();
  /// The signal that the most recent instance caught, or 0.
  static int caught();

 private:
  std::map<int, struct sigaction> earlier_;
  std::jthread thread_;
};

}  // namespace blitlens::ui
