#pragma once

#include <memory>

#include "core/base/ownership.hpp"
#include "core/image/pinned_allocator.hpp"

namespace blitlens {

/// Hands out pinned memory to any thread, but allocates and frees it only on the thread that
/// created this object. This keeps decoder threads out of an OpenCL context that shares with GL,
/// where the driver may enter the GL context while the owning thread is using it.
class ThreadBoundAllocator : Immovable {
 public:
  explicit ThreadBoundAllocator(PinnedAllocator real);
  /// Blocks that are still in use after destruction are freed by the thread that releases them.
  ~ThreadBoundAllocator();

  /// Returns an allocator for any thread. Off the owning thread it hands out preallocated spare
  /// blocks, and throws instead of waiting if there is none.
  PinnedAllocator allocator() const;

  /// Frees the blocks that other threads have returned, and allocates spares if they have run out.
  /// Call it often, on the owning thread.
  void replenish();

 private:
  class Pool;
  std::shared_ptr<Pool> pool_;
};

}  // namespace blitlens
