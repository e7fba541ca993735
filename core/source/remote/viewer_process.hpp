#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/source/remote/descriptor.hpp"

namespace blitlens::remote {

/// The viewer that was built or installed together with a library file. Empty if there is none.
std::optional<std::filesystem::path> viewer_beside(const std::filesystem::path& library);

/// Names the program that is started from now on, unless $BLITLENS_VIEWER is set. Thread-safe.
void choose_viewer(const std::filesystem::path& program);

/// This process's environment, as NAME=VALUE. Python's OpenCV, PySide and PyQt packages add their
/// own folders to Qt's and the loader's search paths, and those are left out: the viewer has
/// another Qt.
std::vector<std::string> viewer_environment();

/// A viewer in a child process, which outlives this object. It is in a session of its own, so that
/// Ctrl-C in the caller's terminal or debugger does not reach it. A thread collects its exit
/// status, so that it leaves no zombie.
class ViewerProcess {
 public:
  /// Starts $BLITLENS_VIEWER, or else the chosen viewer, or the one beside this library, or else
  /// `blitlens` from the PATH. It inherits only `socket` and standard error. Does not wait for it
  /// to load. Throws if there is no display or no such program.
  explicit ViewerProcess(const Descriptor& socket);

  /// Makes no system call.
  bool has_ended() const { return *has_ended_; }
  /// How a viewer that has closed its socket failed, such as "the viewer 'blitlens' died of signal
  /// 11". Empty if it quit normally, or someone killed it. Waits briefly for the process to end.
  std::optional<std::string> failure() const;

 private:
  std::string program_;
  std::shared_ptr<std::atomic<bool>> has_ended_ = std::make_shared<std::atomic<bool>>(false);
  std::shared_future<std::optional<int>> status_;  // empty if the caller has collected it instead
};

}  // namespace blitlens::remote
