#pragma once

#include <cstdio>
#include <string>
#include <tuple>

#include <unistd.h>

#include "core/base/ownership.hpp"

namespace blitlens::app {

/// One line that rewrites itself, and is gone at the end. Only on a terminal.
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
