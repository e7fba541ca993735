#include "core/backends/common/abandonable.hpp"

#include <future>
#include <thread>

#include "core/backends/common/kernel_monitor.hpp"
#include "core/base/pending_files.hpp"

namespace blitlens {

void run_on_abandonable_thread(const std::function<void()>& work) {
  std::packaged_task<void()> task(work);
  std::future<void> outcome = task.get_future();
  std::promise<std::optional<KernelTimeout>> ending;
  std::future<std::optional<KernelTimeout>> stuck = ending.get_future();

  std::thread thread([task = std::move(task), ending = std::move(ending)]() mutable {
    on_stuck_kernel([&ending](const KernelTimeout& timeout) {
      ending.set_value(timeout);
      while (true) {
        std::this_thread::sleep_for(std::chrono::hours(1));
      }
    });
    task();
    ending.set_value(std::nullopt);
  });

  if (const std::optional<KernelTimeout> timeout = stuck.get()) {
    thread.detach();
    PendingFiles::discard_all();
    throw KernelTimeout(*timeout);
  }
  thread.join();
  outcome.get();
}

}  // namespace blitlens
