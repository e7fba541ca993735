#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <stop_token>
#include <string>

#include "core/base/error.hpp"
#include "core/base/time.hpp"
#include "core/filters/user_kernels/kernel_build.hpp"

namespace blitlens {

/// One launch of a user's kernel. Neither query blocks.
class KernelRun : Immovable {
 public:
  virtual ~KernelRun() = default;

  /// Whether the kernel has finished or failed.
  virtual bool is_over() const = 0;
  /// False only while the driver is known to be compiling the kernel, or running earlier commands.
  virtual bool has_begun() const { return true; }
};

/// Thrown when a user's kernel is abandoned, because it exceeded its time limit or a stop was
/// requested.
class KernelTimeout : public Error {
 public:
  KernelTimeout(const std::string& message, const std::filesystem::path& kernel)
      : Error("{}", message), kernel_(std::make_shared<std::filesystem::path>(kernel)) {}

  const std::filesystem::path& kernel() const { return *kernel_; }

 private:
  std::shared_ptr<const std::filesystem::path> kernel_;  // shared, so that copying cannot throw
};

/// Returns the time limit in BLITLENS_KERNEL_TIMEOUT (seconds), or `usual` if the variable is
/// unset. Throws if its value is not a positive number.
Duration kernel_time_limit(Duration usual = std::chrono::seconds(30));

/// Waits for users' kernels with a time limit, which neither CUDA nor OpenCL offers. After
/// launching such a kernel, call `wait` before any call that would block on the kernel. Not
/// thread-safe.
class KernelMonitor : Immovable {
 public:
  /// Sets how long one kernel may run on one frame.
  void set_time_limit(Duration limit) { limit_ = limit; }
  /// Disables the limit, for callers that never wait for a kernel. Kernels are then compiled
  /// without the checks that make them stoppable.
  void remove_time_limit() { limit_ = Duration::max(); }
  bool has_time_limit() const { return limit_ != Duration::max(); }
  /// A stop request ends a stoppable kernel early. Other kernels may still run to their time limit.
  void set_stop_token(std::stop_token stop) { stop_ = std::move(stop); }

  /// Registers a launch. Returns true if `wait` must be called before anything else is queued. That
  /// is so after a build's first launch, when later passes may still allocate, and on a CPU device,
  /// where the kernel blocks every other command.
  [[nodiscard]] bool add(SharedKernelBuild build, std::unique_ptr<KernelRun> run);

  bool has_launches() const { return !launches_.empty(); }

  /// Blocks until every launch has ended. On a timeout or a stop request, it stops the kernels if
  /// possible and throws KernelTimeout.
  void wait();

  /// Whether a kernel that could not be stopped has been abandoned. The kernel still occupies its
  /// device, so any call that waits for the device or frees device memory may never return.
  bool is_stuck() const { return !abandoned_.empty(); }

 private:
  struct Launch {
    SharedKernelBuild build;
    std::unique_ptr<KernelRun> run;
  };

  [[noreturn]] void give_up();
  bool stop_launches();

  Duration limit_ = kernel_time_limit();
  std::stop_token stop_;
  std::deque<Launch> launches_;
  std::deque<Launch> abandoned_;
  std::set<std::weak_ptr<KernelBuild>, std::owner_less<>> launched_before_;
};

/// Sets the handler that monitors on this thread call before they throw for a stuck kernel.
/// Unwinding would run destructors that wait for the kernel, so the handler is expected not to
/// return.
void on_stuck_kernel(std::function<void(const KernelTimeout&)> handler);

}  // namespace blitlens
