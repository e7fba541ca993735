#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <string>

#include "core/source/remote/descriptor.hpp"

namespace blitlens::remote {

/// The viewer that was built or installed together with a library file. Empty if there is none.
std::optional<std::filesystem::path> viewer_beside(const std::filesystem::path& library);

/// A viewer in a child process, which outlives this object. It is in a session of its own, so that
/// Ctrl-C in the caller's terminal or debugger does not reach it. A thread collects its exit
/// status, so that it leaves no zombie.
class ViewerProcess {
 public:
  /// Starts $BLITLENS_VIEWER, or else the viewer beside this library, or else `blitlens` from the
  /// PATH. It inherits only `socket` and standard error. Does not wait for it to load. Throws if
  /// there is no display or no such program.
  explicit ViewerProcess(const Descriptor& socket);

  /// Why the viewer closed its socket before it had a window. Empty if the viewer quit
  /// normally, or someone killed it. Waits briefly for the process to end.
  std::optional<std::string> startup_failure() const;

 private:
  std::string program_;
  std::shared_future<std::optional<int>> status_;  // empty if the caller has collected it instead
};

}  // namespace blitlens::remote
