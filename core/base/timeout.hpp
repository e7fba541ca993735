#pragma once

#include <future>
#include <thread>
#include <utility>

#include "core/base/time.hpp"

namespace blitlens {

/// Runs `call` on a new thread, and blocks until it returns (true) or `timeout` passes (false).
/// After a timeout the thread is detached, so `call` must own everything that it uses.
[[nodiscard]] bool returns_within(Duration timeout, auto call) {
  std::packaged_task<void()> task(std::move(call));
  const std::future<void> end = task.get_future();
  std::thread thread(std::move(task));
  const bool has_returned = end.wait_for(timeout) == std::future_status::ready;
  if (has_returned) {
    thread.join();
  } else {
    thread.detach();
  }
  return has_returned;
}

}  // namespace blitlens
