#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace blitlens::api {

/// Reuses blocks of host or device memory, which are slow to allocate. Any thread may use it, and a
/// block may outlive it.
class BlockPool {
 public:
  /// A block returns to the pool when the last copy of the result is gone. `context` tells apart the
  /// contexts that blocks belong to. `allocate()` makes a new block as a std::shared_ptr.
  std::shared_ptr<void> take(std::size_t bytes, std::uint64_t context, const auto& allocate) {
    Block block = spares_->take(bytes, context);
    if (!block.memory) {
      block.memory = allocate();
    }
    void* memory = block.memory.get();
    return {memory, [spares = std::weak_ptr(spares_), block](void* /*memory*/) mutable {
              if (const auto pool = spares.lock()) {
                const std::scoped_lock lock(pool->mutex);
                pool->blocks.push_back(std::move(block));
              }
            }};
  }

 private:
  struct Block {
    std::size_t bytes = 0;
    std::uint64_t context = 0;
    std::shared_ptr<void> memory;
  };

  struct Spares {
    Block take(std::size_t bytes, std::uint64_t context) {
      const std::scoped_lock lock(mutex);
      const auto found = std::ranges::find_if(blocks, [&](const Block& block) {
        return block.bytes == bytes && block.context == context;
      });
      if (found == blocks.end()) {
        if (blocks.size() > most_unfitting) {
          blocks.clear();  // the pictures have changed their size
        }
        return {bytes, context};
      }
      Block block = std::move(*found);
      blocks.erase(found);
      return block;
    }

    static constexpr std::size_t most_unfitting = 4;
    std::mutex mutex;
    std::vector<Block> blocks;
  };

  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
};

}  // namespace blitlens::api
