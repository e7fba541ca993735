#include "core/backends/common/thread_bound_allocator.hpp"

#include <future>
#include <set>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "core/base/error.hpp"

namespace blitlens::test {
namespace {

class ThreadBoundAllocation : public testing::Test {
 protected:
  using Block = std::shared_ptr<std::uint8_t>;

  Block allocate_noting_threads(std::size_t bytes) {
    threads.insert(std::this_thread::get_id());
    ++alive;
    const auto memory = std::make_shared<std::vector<std::uint8_t>>(bytes);
    return {memory->data(), [this, memory](std::uint8_t*) {
              threads.insert(std::this_thread::get_id());
              --alive;
            }};
  }

  static auto elsewhere(const auto& work) { return std::async(std::launch::async, work).get(); }

  std::set<std::thread::id> threads;
  int alive = 0;
  ThreadBoundAllocator owner{
      {Memory::opencl, [this](std::size_t bytes) { return allocate_noting_threads(bytes); }}};
};

TEST_F(ThreadBoundAllocation, NeverAllocatesOrFreesOnAnotherThread) {
  {
    const PinnedAllocator allocator = owner.allocator();
    for (const std::size_t bytes : {100, 200}) {
      EXPECT_THROW(elsewhere([&] { return allocator.allocate(bytes); }), Error);
      owner.replenish();
      Block block = elsewhere([&] { return allocator.allocate(bytes); });
      std::fill_n(block.get(), bytes, 1);

      const int before = alive;
      elsewhere([&] { block.reset(); });
      EXPECT_EQ(alive, before);
      owner.replenish();
      EXPECT_EQ(alive, before - 1);
    }
  }
  owner.replenish();
  EXPECT_EQ(alive, 0);
  EXPECT_EQ(threads, std::set{std::this_thread::get_id()});
}

TEST_F(ThreadBoundAllocation, ServesTwoSizesInTurnAndFreesTheSparesOfOneThatIsFinished) {
  const PinnedAllocator allocator = owner.allocator();
  const auto take = [&](std::size_t bytes) {
    return elsewhere([&] { return allocator.allocate(bytes); });
  };
  EXPECT_THROW(take(100), Error);
  EXPECT_THROW(take(200), Error);
  owner.replenish();
  owner.replenish();
  const int stocked = alive;
  std::vector<Block> small{take(100)};
  const Block large = take(200);
  small.push_back(take(100));
  const Block another = take(200);
  owner.replenish();
  EXPECT_EQ(alive, stocked);

  small.clear();
  owner.replenish();
  EXPECT_EQ(alive, stocked / 2);
}

TEST_F(ThreadBoundAllocation, ServesItsOwnThreadAtOnce) {
  Block block = owner.allocator().allocate(100);
  EXPECT_EQ(alive, 1);
  block.reset();
  EXPECT_EQ(alive, 0);
}

TEST_F(ThreadBoundAllocation, KeepsFewSpareBlocksAfterALongSeek) {
  const PinnedAllocator allocator = owner.allocator();
  elsewhere([&] {
    for (int frame = 0; frame < 250; ++frame) {
      EXPECT_TRUE(refusal_from([&] { allocator.allocate(100); }));
    }
  });
  owner.replenish();
  EXPECT_EQ(alive, 32);
}

}  // namespace
}  // namespace blitlens::test
