#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "core/image/memory.hpp"

namespace blitlens {

/// Allocates pinned host memory, which a device can read by DMA. The memory is pinned only for the
/// backend that allocated it; other backends treat it as pageable.
struct PinnedAllocator {
  Memory device = Memory::cuda;
  /// Thread-safe but slow. Throws if no pinned memory is available. The memory may outlive the
  /// allocator and its backend.
  std::function<std::shared_ptr<std::uint8_t>(std::size_t bytes)> allocate;
};

}  // namespace blitlens
