#pragma once

#include <functional>

namespace blitlens {

/// Runs `work` on a new thread, blocks until it returns, and rethrows its exception. If a user's
/// kernel hangs during the work and cannot be stopped, this deletes the unfinished output files and
/// throws KernelTimeout. The thread then sleeps until the process exits and keeps its resources,
/// because freeing them would wait for the hung kernel for ever.
void run_on_abandonable_thread(const std::function<void()>& work);

}  // namespace blitlens
