#pragma once

#include <csignal>

#include <sys/resource.h>

#include "core/base/ownership.hpp"

namespace blitlens::test {

/// Simulates a full disk without needing privileges. During this object's lifetime, a write that
/// would grow any of the process's files beyond `bytes` fails with "File too large".
class FileSizeLimit : Immovable {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    static_cast<void>(std::signal(SIGXFSZ, handler_));
  }

 private:
  sighandler_t handler_;
  rlimit before_{};
};

}  // namespace blitlens::test
