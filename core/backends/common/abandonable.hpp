#pragma once

#include <functional>

namespace blitlens {

/// Runs `work` on a thread of its own, waits for it, and throws what it throws. If a user's kernel
/// gets stuck in it, this removes the unfinished files and throws KernelTimeout. That thread then
/// sleeps for the rest of the process with all that it owns, since freeing it would wait for ever.
void run_abandonably(const std::function<void()>& work);

}  // namespace blitlens
