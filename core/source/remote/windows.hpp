#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source/remote/window.hpp"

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
  /// See Sender::wait_for_events. The events of a window that the user has closed can still be
  /// taken, until its title is used again. Reports failures as `open` does.
  void wait_for_events(std::string_view title, const std::function<bool(UnreadEvents&)>& take,
                       Clock::time_point deadline);

  /// See Sender::flush.
  void flush();
  /// Makes `exit` call `flush` before it shuts down the driver of this queue, which is in use.
  static void flush_at_exit(const DeviceQueue& queue);

  /// Starts a viewer for `play`, which is not one of the windows above.
  std::shared_ptr<Window> open_for_play(const Message& request);

 private:
  using Selection = std::vector<std::shared_ptr<Window>>;

  Windows();

  Selection select(std::optional<std::string_view> title);
  void forget(const std::shared_ptr<Window>& window, bool keeps_events);
  /// Forgets the windows that are closed, throws the first unreported failure, and otherwise
  /// returns those that are open.
  Selection check(std::optional<std::string_view> title);

  std::mutex mutex_;  // is never held while a window's own mutex is waited for
  std::map<std::string, std::shared_ptr<Window>, std::less<>> windows_;
  /// The latest few windows that the user has closed, for the sake of their unread events.
  std::deque<std::shared_ptr<Window>> closed_;
  std::vector<std::weak_ptr<Window>> playing_;
  /// In a forked child, the parent's windows. Their memory and CUDA objects do not exist here.
  Selection inherited_;
};

}  // namespace blitlens::remote
