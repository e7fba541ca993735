#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "core/image/memory.hpp"

namespace blitlens {

/// Makes host memory that a device reads by DMA. Each API pins only for itself: to the others, this
/// is ordinary memory.
struct PinnedAllocator {
  Memory device = Memory::cuda;
  /// For any thread, and slow. Throws if it has none to give. The memory may outlive the allocator
  /// and its backend.
  std::function<std::shared_ptr<std::uint8_t>(std::size_t bytes)> allocate;
};

}  // namespace blitlens
