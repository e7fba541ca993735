#include "core/source/remote/windows.hpp"

#include <atomic>
#include <utility>

#include <pthread.h>

#include "core/source/remote/viewer_process.hpp"

namespace blitlens::remote {

/// A viewer's process, and the connection to it.
class Windows::Window : Immovable {
 public:
  explicit Window(std::string_view title) : Window(title, make_socket_pair()) {}

  const std::string& title() const { return title_; }
  Sender& sender() { return sender_; }

  /// Throws, once, if the viewer has failed as it started. `is_connected` is what the sender has
  /// just reported.
  void report_failure(bool is_connected) {
    std::optional<std::string> failure = sender_.take_problem();
    if (!failure && !is_connected && !sender_.has_viewer_started() && !is_settled_) {
      failure = viewer_.startup_failure();
    }
    if (failure && !is_settled_) {
      is_settled_ = true;
      throw Error("imshow cannot show \"{}\": {}", title_, *failure);
    }
  }

  void close() {
    is_settled_ = true;
    sender_.close();
  }

 private:
  Window(std::string_view title, std::pair<Descriptor, Descriptor> sockets)
      : title_(title), sender_(std::move(sockets.first), title), viewer_(sockets.second) {}

  std::string title_;
  Sender sender_;  // comes first, so that its hello is waiting when the viewer starts
  ViewerProcess viewer_;
  std::atomic<bool> is_settled_ = false;  // there is no failure left to report
};

Windows& Windows::of_this_process() {
  static auto* const windows = new Windows;
  return *windows;
}

Windows::Windows() {
  const auto before_fork = [] { of_this_process().mutex_.lock(); };
  const auto in_parent = [] { of_this_process().mutex_.unlock(); };
  const auto in_child = [] {
    Windows& all = of_this_process();
    for (const auto& [title, window] : all.windows_) {
      window->sender().disown();
    }
    all.inherited_.merge(all.windows_);
    all.mutex_.unlock();
  };
  pthread_atfork(before_fork, in_parent, in_child);
}

std::shared_ptr<Sender> Windows::open(std::string_view title) {
  Selection found = check(title);
  if (found.empty()) {
    check(std::nullopt);  // so that a program with ever new titles learns of failures too
    const std::scoped_lock lock(mutex_);
    auto entry = windows_.find(title);
    if (entry == windows_.end()) {
      entry = windows_.emplace(title, std::make_shared<Window>(title)).first;
    }
    found.push_back(entry->second);
  }
  return {found.front(), &found.front()->sender()};
}

bool Windows::is_open(std::string_view title) {
  const Selection found = select(title);
  return !found.empty() && found.front()->sender().is_connected();
}

bool Windows::wait(std::optional<std::string_view> title, Clock::time_point deadline) {
  for (Selection left = check(title); !left.empty(); left = check(title)) {
    if (!left.front()->sender().wait_for_end(deadline)) {
      return false;
    }
  }
  return true;
}

void Windows::close(std::optional<std::string_view> title) {
  for (const std::shared_ptr<Window>& window : select(title)) {
    window->close();
    forget(*window);
  }
}

Windows::Selection Windows::select(std::optional<std::string_view> title) {
  const std::scoped_lock lock(mutex_);
  auto [entry, end] =
      title ? windows_.equal_range(*title) : std::pair(windows_.begin(), windows_.end());
  Selection selection;
  for (; entry != end; ++entry) {
    selection.push_back(entry->second);
  }
  return selection;
}

void Windows::forget(const Window& window) {
  const std::scoped_lock lock(mutex_);
  // Another thread may have opened a new window with the same title.
  if (const auto entry = windows_.find(window.title());
      entry != windows_.end() && entry->second.get() == &window) {
    windows_.erase(entry);
  }
}

Windows::Selection Windows::check(std::optional<std::string_view> title) {
  Selection still_open;
  for (const std::shared_ptr<Window>& window : select(title)) {
    const bool is_connected = window->sender().is_connected();
    if (is_connected) {
      still_open.push_back(window);
    } else {
      forget(*window);
    }
    window->report_failure(is_connected);
  }
  return still_open;
}

}  // namespace blitlens::remote
