#include "core/source/remote/windows.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <pthread.h>

namespace blitlens::remote {

Windows& Windows::of_this_process() {
  static auto* const windows = new Windows;
  return *windows;
}

Windows::Windows() {
  const auto before_fork = [] { of_this_process().mutex_.lock(); };
  const auto in_parent = [] { of_this_process().mutex_.unlock(); };
  const auto in_child = [] {
    Windows& all = of_this_process();
    const auto inherit = [&](const std::shared_ptr<Window>& window) {
      if (window) {
        window->sender().disown();
        all.inherited_.push_back(window);
      }
    };
    for (const auto& [title, window] : all.windows_) {
      inherit(window);
    }
    std::ranges::for_each(all.closed_, inherit);
    std::ranges::for_each(all.playing_, inherit, &std::weak_ptr<Window>::lock);
    all.windows_.clear();
    all.closed_.clear();
    all.playing_.clear();
    all.mutex_.unlock();
  };
  pthread_atfork(before_fork, in_parent, in_child);
}

std::shared_ptr<Sender> Windows::open(std::string_view title) {
  Selection found = select(title);
  if (!found.empty() && !found.front()->is_surely_open()) {
    found = check(title);
  }
  if (found.empty()) {
    check(std::nullopt);  // so that a program with ever new titles learns of failures too
    const std::scoped_lock lock(mutex_);
    auto entry = windows_.find(title);
    if (entry == windows_.end()) {
      std::erase_if(closed_, [&](const auto& window) { return window->title() == title; });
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
    forget(window, false);
  }
}

void Windows::wait_for_events(std::string_view title,
                              const std::function<bool(UnreadEvents&)>& take,
                              Clock::time_point deadline) {
  Selection found = select(title);
  if (found.empty()) {
    const std::scoped_lock lock(mutex_);
    const auto closed = std::ranges::find(closed_, title, &Window::title);
    if (closed == closed_.end()) {
      return;
    }
    found.push_back(*closed);
  }
  found.front()->sender().wait_for_events(take, deadline);
  if (!found.front()->is_surely_open()) {
    check(title);
  }
}

void Windows::flush() {
  // A stream that waits for the exiting program itself would otherwise hold it for ever.
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(30);
  for (const std::shared_ptr<Window>& window : select(std::nullopt)) {
    window->sender().flush(deadline);
  }
}

void Windows::flush_at_exit(const DeviceQueue& queue) {
  // Exit handlers run in reverse order, so each driver needs one that is newer than its own.
  const auto add_handler = [] { return std::atexit([] { of_this_process().flush(); }); };
  if (std::holds_alternative<CudaQueue>(queue)) {
    [[maybe_unused]] static const int after_cuda = add_handler();
  } else if (std::holds_alternative<cl_command_queue>(queue)) {
    [[maybe_unused]] static const int after_opencl = add_handler();
  }
}

std::shared_ptr<Window> Windows::open_for_play(const Message& request) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(playing_, [](const auto& window) { return window.expired(); });
  auto window = std::make_shared<Window>("play", &request);
  playing_.push_back(window);
  return window;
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

void Windows::forget(const std::shared_ptr<Window>& window, bool keeps_events) {
  constexpr std::size_t most_closed = 8;
  const std::scoped_lock lock(mutex_);
  // Another thread may have opened a new window with the same title.
  if (const auto entry = windows_.find(window->title());
      entry != windows_.end() && entry->second == window) {
    windows_.erase(entry);
    if (keeps_events) {
      closed_.push_back(window);
    }
  }
  if (closed_.size() > most_closed) {
    closed_.pop_front();
  }
}

Windows::Selection Windows::check(std::optional<std::string_view> title) {
  Selection still_open;
  for (const std::shared_ptr<Window>& window : select(title)) {
    const bool is_connected = window->sender().is_connected();
    if (is_connected) {
      still_open.push_back(window);
    } else {
      bool has_events = false;
      const auto look = [&](const UnreadEvents& events) {
        has_events = !events.keys.empty() || !events.clicks.empty();
        return true;
      };
      window->sender().wait_for_events(look, {});
      forget(window, has_events);
    }
    window->report_failure(is_connected);
  }
  return still_open;
}

}  // namespace blitlens::remote
