#pragma once

#include <memory>

#include "core/base/ownership.hpp"
#include "core/image/pinned_allocator.hpp"

namespace blitlens {

/// Lends pinned memory to any thread, but allocates and frees it only on the thread that made this
/// object. That keeps decoder threads out of an OpenCL context that shares with GL, where a driver
/// may enter the GL context that the owning thread is using.
class ThreadBoundAllocator : Immovable {
 public:
  explicit ThreadBoundAllocator(PinnedAllocator real);
  /// Memory that is still in use afterwards is freed by whichever thread lets go of it.
  ~ThreadBoundAllocator();

  /// On another thread it gives out spare blocks. If there is none it throws, and never waits.
  PinnedAllocator allocator() const;

  /// Frees the blocks that other threads have returned, and allocates spare ones if they ran out.
  /// Call it often, on the owning thread.
  void serve();

 private:
  class Stock;
  std::shared_ptr<Stock> stock_;
};

}  // namespace blitlens
