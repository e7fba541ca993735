#pragma once

#include <cerrno>
#include <cstdio>
#include <string_view>

#include "core/base/pending_files.hpp"

namespace blitlens::app {

/// Writes a command's result to stdout and flushes it. Throws, with the cause, if the write fails.
inline void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    reject_write("standard output", errno);
  }
}

}  // namespace blitlens::app
