#pragma once

#include <memory>

#include "core/backends/common/work.hpp"
#include "core/base/ownership.hpp"

namespace blitlens {

class Backends;

/// An Executor whose backend is chosen at run time, for a caller's own memory and stream.
class AnyExecutor : Immovable {
 public:
  virtual ~AnyExecutor() = default;

  /// Queues the work and returns. `stream` is a cudaStream_t or a cl_command_queue, and is ignored
  /// on the CPU. Runs share their scratch images, so each waits on the device for the one before
  /// it, even if that used another stream. Source and target are in the backend's kind of memory.
  virtual void run(const AnyPicture& source, const AnyTarget& target, void* stream,
                   const Work& work) = 0;
};

/// Throws Unavailable if the backend cannot work here. `backends` must outlive the executor.
using ExecutorOpener = std::unique_ptr<AnyExecutor>(Backends& backends);

}  // namespace blitlens
