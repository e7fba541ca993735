#pragma once

#include <future>
#include <thread>
#include <utility>

#include "core/base/time.hpp"

namespace blitlens {

/// For a call that may never return. It runs on a thread of its own, which is left behind if it
/// takes longer than `patience`, so it has to own all that it uses.
[[nodiscard]] bool returns_within(Duration patience, auto call) {
  std::packaged_task<void()> task(std::move(call));
  const std::future<void> end = task.get_future();
  std::thread thread(std::move(task));
  const bool has_returned = end.wait_for(patience) == std::future_status::ready;
  has_returned ? thread.join() : thread.detach();
  return has_returned;
}

}  // namespace blitlens
