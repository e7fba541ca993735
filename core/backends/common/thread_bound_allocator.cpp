#include "core/backends/common/thread_bound_allocator.hpp"

#include <algorithm>
#include <array>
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
    Stock& stock = newest_stock_of(bytes);
    if (stock.spare.empty()) {
      ++stock.misses;
      throw Error("no pinned memory is ready yet");
    }
    Block block = std::move(stock.spare.back());
    stock.spare.pop_back();
    stock.lent.emplace_back(block);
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
    std::vector<std::pair<std::size_t, std::size_t>> orders;  // a size, and how many blocks of it
    for (Stock& stock : stocks_) {
      const std::size_t misses = std::exchange(stock.misses, 0);
      const bool has_lent = !stock.lent.empty();
      std::erase_if(stock.lent, [](const auto& block) { return block.expired(); });
      const bool is_finished = has_lent && stock.lent.empty() && &stock != stocks_.data();
      if (!is_in_use || is_finished) {
        std::ranges::move(stock.spare, std::back_inserter(unwanted));
        stock.spare.clear();
      } else if (misses > 0) {
        const std::size_t wanted = std::min(misses + extra_blocks, most_blocks);
        orders.emplace_back(stock.bytes, wanted - std::min(wanted, stock.spare.size()));
      }
    }
    for (const auto& [bytes, count] : orders) {
      for (std::size_t made = 0; made < count; ++made) {
        lock.unlock();
        Block block;
        if (refusal_from([&, size = bytes] { block = real_.allocate(size); })) {
          return;  // frames then stay in ordinary memory, which the overlay shows
        }
        lock.lock();
        std::vector<Block>* destination = &unwanted;
        for (Stock& stock : stocks_) {
          destination = stock.bytes == bytes ? &stock.spare : destination;
        }
        destination->push_back(std::move(block));
      }
    }
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    stocks_ = {};
    returned_.clear();
  }

 private:
  /// The blocks of one size.
  struct Stock {
    std::size_t bytes = 0;
    std::vector<Block> spare;
    std::vector<std::weak_ptr<std::uint8_t>> lent;
    std::size_t misses = 0;
  };

  /// Moves the stock of this size to the front. A new one replaces the least recently used.
  Stock& newest_stock_of(std::size_t bytes) {
    if (stocks_[0].bytes != bytes) {
      std::swap(stocks_[0], stocks_[1]);
    }
    if (stocks_[0].bytes != bytes) {
      std::ranges::move(stocks_[0].spare, std::back_inserter(returned_));
      stocks_[0] = {bytes, {}, {}};
    }
    return stocks_[0];
  }

  PinnedAllocator real_;
  std::thread::id owner_ = std::this_thread::get_id();

  std::mutex mutex_;             // guards the fields below
  std::array<Stock, 2> stocks_;  // two videos that are compared may differ in size
  std::vector<Block> returned_;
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
