#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <thread>

#include "core/base/ownership.hpp"

namespace blitlens::ui {

/// While it lives, the signals that would end the program call a function instead, so that work
/// can be cleared away first. A write beyond the limit on a file's size merely fails. One at a
/// time.
class Interruption : Immovable {
 public:
  /// `on_signal` is called once at most, on a thread of its own. If this object still lives at the
  /// `exit_deadline` after that, the signal ends the program, and unfinished files are removed.
  explicit Interruption(std::function<void()> on_signal);
  /// For work with nothing to clear away but its unfinished files. A signal ends it at once.
  Interruption();
  ~Interruption();

  /// The signal that came during the latest one, or 0.
  static int caught();

 private:
  std::map<int, struct sigaction> earlier_;
  std::jthread thread_;
};

}  // namespace blitlens::ui
