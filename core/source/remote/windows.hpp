#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/remote/sender.hpp"

namespace blitlens::remote {

/// The windows that this process has opened with imshow, by title. Thread-safe. A forked child
/// begins with none. Where a title is optional, none means every window.
class Windows : Immovable {
 public:
  /// The one instance. It is never destroyed, so it works while static objects are, and makes no
  /// CUDA call after the runtime has shut down.
  static Windows& of_this_process();

  /// The sender for this title, after starting a viewer if there is no open window. Throws if that
  /// is impossible, or if a viewer has failed as it started and that has not been reported.
  std::shared_ptr<Sender> open(std::string_view title);
  bool is_open(std::string_view title);
  /// Blocks until the windows are closed (true), or until the deadline (false). Reports failures as
  /// `open` does.
  bool wait(std::optional<std::string_view> title, Clock::time_point deadline);
  void close(std::optional<std::string_view> title);

 private:
  class Window;
  using Selection = std::vector<std::shared_ptr<Window>>;

  Windows();

  Selection select(std::optional<std::string_view> title);
  void forget(const Window& window);
  /// Forgets the windows that are closed, throws the first unreported failure, and otherwise
  /// returns those that are open.
  Selection check(std::optional<std::string_view> title);

  std::mutex mutex_;  // is never held while a window's own mutex is waited for
  std::map<std::string, std::shared_ptr<Window>, std::less<>> windows_;
  /// In a forked child, the parent's windows. Their memory and CUDA objects do not exist here.
  std::multimap<std::string, std::shared_ptr<Window>, std::less<>> inherited_;
};

}  // namespace blitlens::remote
