#pragma once

#include <memory>

#include "core/backends/common/work.hpp"
#include "core/base/ownership.hpp"

namespace blitlens {

class Backends;

/// A type-erased Executor, whose backend is chosen at run time. It works on memory and streams that
/// the caller owns.
class AnyExecutor : Immovable {
 public:
  virtual ~AnyExecutor() = default;

  /// Queues the work and returns. `stream` is a cudaStream_t or a cl_command_queue, and is ignored
  /// on the CPU. Runs share their scratch images, so each run waits on the device for the previous
  /// run, even on a different stream. Source and target must be in the backend's kind of memory.
  virtual void run(const AnyPicture& source, const AnyTarget& target, void* stream,
                   const Work& work) = 0;
};

/// Creates a backend's executor. Throws Unavailable if the backend cannot work on this system.
/// `backends` must outlive the executor.
using ExecutorOpener = std::unique_ptr<AnyExecutor>(Backends& backends);

}  // namespace blitlens
