#pragma once

#include <cstdio>
#include <string>
#include <tuple>

#include <unistd.h>

#include "core/base/ownership.hpp"

namespace blitlens::app {

/// A progress line on stderr, redrawn in place and erased on destruction. It prints nothing unless
/// stderr is a terminal.
class ProgressLine : Immovable {
 public:
  ~ProgressLine() { show(""); }

  void show(const std::string& text) const {
    if (is_terminal_) {
      std::ignore = std::fprintf(stderr, "\r\x1b[K%s", text.c_str());
    }
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) == 1;
};

}  // namespace blitlens::app
