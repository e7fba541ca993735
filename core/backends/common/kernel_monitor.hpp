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

/// One launch of a user's kernel. Neither call waits.
class KernelRun : Immovable {
 public:
  virtual ~KernelRun() = default;

  /// True also if it has failed.
  virtual bool is_over() const = 0;
  /// False only while the driver is known to be compiling it, or running earlier commands.
  virtual bool has_begun() const { return true; }
};

/// A user's kernel was given up, because it ran into its time limit or a stop was requested.
class KernelTimeout : public Error {
 public:
  KernelTimeout(const std::string& message, const std::filesystem::path& kernel)
      : Error("{}", message), kernel_(std::make_shared<std::filesystem::path>(kernel)) {}

  const std::filesystem::path& kernel() const { return *kernel_; }

 private:
  std::shared_ptr<const std::filesystem::path> kernel_;  // so that copying cannot throw
};

/// The seconds in BLITLENS_KERNEL_TIMEOUT if that is set, or else `usual`. Throws if it is not a
/// positive number.
Duration kernel_time_limit(Duration usual = std::chrono::seconds(30));

/// Waits for users' kernels with a time limit, which neither CUDA nor OpenCL can do. Whoever has
/// launched one calls `wait` before any call that would block behind it. For one thread.
class KernelMonitor : Immovable {
 public:
  /// For one kernel on one frame.
  void set_time_limit(Duration limit) { limit_ = limit; }
  /// For callers that never wait for a kernel. Kernels are then not compiled to be stoppable.
  void remove_time_limit() { limit_ = Duration::max(); }
  bool has_time_limit() const { return limit_ != Duration::max(); }
  /// A request ends a kernel that can be stopped. Any other still has until its time limit.
  void set_stop_token(std::stop_token stop) { stop_ = std::move(stop); }

  /// Notes a launch. Returns true if `wait` has to follow before anything else is queued: after a
  /// build's first launch, when later passes may still allocate, and on a CPU, where the kernel
  /// holds up every other command.
  [[nodiscard]] bool add(SharedKernelBuild build, std::unique_ptr<KernelRun> run);

  bool has_launches() const { return !launches_.empty(); }

  /// Returns once every launch is over. Otherwise it stops them if it can, and throws
  /// KernelTimeout.
  void wait();

  /// Whether a kernel that could not be stopped was given up. It still occupies its device, so any
  /// call that waits for the device or frees its memory may never return.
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

/// From now on, a monitor on this thread calls `handler` before it throws for a stuck kernel. The
/// destructors on the way would wait for that kernel, so a handler is expected not to return.
void on_stuck_kernel(std::function<void(const KernelTimeout&)> handler);

}  // namespace blitlens
