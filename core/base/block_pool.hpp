#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace blitlens {

/// Reuses blocks of host or device memory, which are slow to allocate. Any thread may use it, and a
/// block may outlive it.
class BlockPool {
 public:
  explicit BlockPool(std::size_t most_spares = SIZE_MAX) { keep_at_most(most_spares); }

  /// Limits how many unused blocks are kept, and frees the others now.
  void keep_at_most(std::size_t spares) {
    std::vector<Block> surplus;  // freed after the lock is released
    const std::scoped_lock lock(free_list_->mutex);
    free_list_->most_blocks = spares;
    for (auto& blocks = free_list_->blocks; blocks.size() > spares; blocks.pop_back()) {
      surplus.push_back(std::move(blocks.back()));
    }
  }

  /// Returns a block of `bytes`, which goes back to the pool when the last copy of the pointer is
  /// destroyed. A block is reused only for the same `context`, which identifies a CUDA or OpenCL
  /// context. `allocate()` makes a new block as a std::shared_ptr.
  std::shared_ptr<void> take(std::size_t bytes, std::uint64_t context, const auto& allocate) {
    Block block = free_list_->take(bytes, context);
    if (!block.memory) {
      block.memory = allocate();
    }
    void* memory = block.memory.get();
    return {memory, [free_list = std::weak_ptr(free_list_), block](void* /*memory*/) mutable {
              if (const auto pool = free_list.lock()) {
                const std::scoped_lock lock(pool->mutex);
                if (pool->blocks.size() < pool->most_blocks) {
                  pool->blocks.push_back(std::move(block));
                }
              }
            }};
  }

 private:
  struct Block {
    std::size_t bytes = 0;
    std::uint64_t context = 0;
    std::shared_ptr<void> memory;
  };

  struct FreeList {
    Block take(std::size_t bytes, std::uint64_t context) {
      const std::scoped_lock lock(mutex);
      const auto found = std::ranges::find_if(blocks, [&](const Block& block) {
        return block.bytes == bytes && block.context == context;
      });
      if (found == blocks.end()) {
        if (blocks.size() > max_mismatched_blocks) {
          blocks.clear();  // the picture size has changed, so these will not be reused
        }
        return {bytes, context};
      }
      Block block = std::move(*found);
      blocks.erase(found);
      return block;
    }

    static constexpr std::size_t max_mismatched_blocks = 4;
    std::mutex mutex;
    std::vector<Block> blocks;
    std::size_t most_blocks = 0;
  };

  std::shared_ptr<FreeList> free_list_ = std::make_shared<FreeList>();
};

}  // namespace blitlens
