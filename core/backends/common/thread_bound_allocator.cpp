#include "core/backends/common/thread_bound_allocator.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/error.hpp"

namespace blitlens {

class ThreadBoundAllocator::Pool {
 public:
  using Block = std::shared_ptr<std::uint8_t>;

  explicit Pool(PinnedAllocator real) : real_(std::move(real)) {}

  Memory device() const { return real_.device; }

  Block take(std::size_t bytes) {
    if (std::this_thread::get_id() == owner_) {
      return real_.allocate(bytes);
    }
    const std::scoped_lock lock(mutex_);
    if (bytes != block_bytes_) {
      std::ranges::move(spare_, std::back_inserter(returned_));
      spare_.clear();
      block_bytes_ = bytes;
      misses_ = 0;
    }
    if (spare_.empty()) {
      ++misses_;
      throw Error("no pinned memory is ready yet");
    }
    Block block = std::move(spare_.back());
    spare_.pop_back();
    return block;
  }

  void give_back(Block block) {
    const std::scoped_lock lock(mutex_);
    if (!is_closed_ && std::this_thread::get_id() != owner_) {
      returned_.push_back(std::move(block));
    }
  }

  void replenish(bool is_in_use) {
    // A decoder starts by asking for one block per thread, and asks for more as its reference
    // frames and the pipeline's frames accumulate.
    constexpr std::size_t extra_blocks = 8;
    constexpr std::size_t most_blocks = 32;

    std::vector<Block> unwanted;  // freed after the lock is released
    std::unique_lock lock(mutex_);
    unwanted.swap(returned_);
    const std::size_t misses = std::exchange(misses_, 0);
    if (!is_in_use) {
      spare_.clear();
      return;
    }
    const std::size_t bytes = block_bytes_;
    const std::size_t wanted = misses > 0 ? std::min(misses + extra_blocks, most_blocks) : 0;
    for (std::size_t count = spare_.size(); count < wanted; ++count) {
      lock.unlock();
      Block block;
      if (refusal_from([&] { block = real_.allocate(bytes); })) {
        return;  // frames then stay in ordinary memory, which the overlay shows
      }
      lock.lock();
      std::vector<Block>& destination = bytes == block_bytes_ ? spare_ : unwanted;
      destination.push_back(std::move(block));
    }
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    spare_.clear();
    returned_.clear();
  }

 private:
  PinnedAllocator real_;
  std::thread::id owner_ = std::this_thread::get_id();

  std::mutex mutex_;  // guards the fields below
  std::size_t block_bytes_ = 0;
  std::vector<Block> spare_;
  std::vector<Block> returned_;
  std::size_t misses_ = 0;
  bool is_closed_ = false;
};

ThreadBoundAllocator::ThreadBoundAllocator(PinnedAllocator real)
    : pool_(std::make_shared<Pool>(std::move(real))) {}

ThreadBoundAllocator::~ThreadBoundAllocator() {
  pool_->close();
}

PinnedAllocator ThreadBoundAllocator::allocator() const {
  return {pool_->device(), [pool = pool_](std::size_t bytes) {
            Pool::Block block = pool->take(bytes);
            std::uint8_t* start = block.get();
            return Pool::Block(start, [pool, block = std::move(block)](std::uint8_t*) mutable {
              pool->give_back(std::move(block));
            });
          }};
}

void ThreadBoundAllocator::replenish() {
  pool_->replenish(pool_.use_count() > 1);  // each allocator and each lent block holds a reference
}

}  // namespace blitlens
