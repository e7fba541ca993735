#include "core/source/live/live_queue.hpp"

#include <gmock/gmock.h>

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

class LiveQueueTest : public testing::Test {
 protected:
  static constexpr std::size_t bytes_per_frame = 100;

  /// Adds frames as LiveSource does. Each arrives `interval` after the one before.
  void arrive(int count, Duration interval = 40ms) {
    for (int i = 0; i < count; ++i) {
      now += interval;
      Frame frame{.owner = std::make_shared<int>()};
      frame.presentation = {queue.end(), queue.end() * 40ms, 40ms};
      originals.emplace_back(frame.owner);
      queue.add({frame, now}, now);
      if (queue.would_keep(bytes_per_frame)) {
        frame.owner.reset();
        queue.keep(frame, bytes_per_frame);
      }
    }
  }

  FrameNumber take() {
    taken = queue.take(now).value_or(Frame{.presentation = {-1}});
    return taken.presentation.number;
  }

  FrameNumber step(int frames) {
    queue.seek(queue.nearest_reachable(queue.position() + frames));
    return take();
  }

  std::ptrdiff_t originals_held() const {
    return std::ranges::count_if(originals, [](const auto& owner) { return !owner.expired(); });
  }

  LiveQueue queue{0, {}, false};
  Clock::time_point now;
  Frame taken;
  std::vector<std::weak_ptr<const void>> originals;
};

TEST_F(LiveQueueTest, InRealTimeTheNewestFrameOvertakesTheOthers) {
  arrive(1);
  EXPECT_EQ(take(), 0);
  EXPECT_EQ(take(), -1);
  arrive(50);
  EXPECT_TRUE(queue.has_room());
  EXPECT_EQ(originals_held(), 2) << "a decoder has few surfaces";
  EXPECT_EQ(take(), 50);
  EXPECT_EQ(queue.arrival_of_taken(), now);
  EXPECT_EQ(queue.dropped(), 49);
  EXPECT_EQ(queue.newest_time(), 2s);
}

TEST_F(LiveQueueTest, APacedProducerWaitsAndLosesNothing) {
  queue.set_real_time(false);
  for (FrameNumber number = 0; number < 20; ++number) {
    while (queue.has_room()) {
      arrive(1);
    }
    EXPECT_LE(originals_held(), 4);
    EXPECT_EQ(take(), number);
  }
  EXPECT_EQ(queue.dropped(), 0);
}

TEST_F(LiveQueueTest, APacedSourceGoesOnFromTheFrameThatWasSteppedTo) {
  queue.set_real_time(false);
  queue.limit_cache(10 * bytes_per_frame);
  for (int i = 0; i < 6; ++i) {
    arrive(1);
    take();
  }
  queue.set_order({.wraps = false});
  arrive(2);
  EXPECT_EQ(step(-2), 3);
  queue.set_order({});
  for (const FrameNumber number : {4, 5, 6, 7, -1}) {
    EXPECT_EQ(take(), number);
  }
  EXPECT_EQ(queue.dropped(), 0);
}

TEST_F(LiveQueueTest, ALongPauseKeepsTheFramesAroundThePicture) {
  queue.limit_cache(20 * bytes_per_frame);
  arrive(100);
  EXPECT_EQ(take(), 99);
  const std::int64_t dropped = queue.dropped();
  queue.set_order({.wraps = false});
  arrive(1000);
  EXPECT_THAT(queue.cache().runs, testing::ElementsAre(FrameRange{82, 101}));
  EXPECT_EQ(step(-1), 98);
  EXPECT_TRUE(taken.is_from_cache);
  EXPECT_EQ(step(-500), 82);
  EXPECT_EQ(step(19), 101);
  EXPECT_EQ(step(1), 1099) << "a step crosses the gap";
  EXPECT_EQ(step(-1), 101);

  queue.set_order({});
  EXPECT_EQ(take(), 1099);
  EXPECT_EQ(queue.arrival_of_taken(), std::nullopt) << "its age is not the viewer's delay";
  EXPECT_EQ(queue.dropped(), dropped);
  arrive(30);
  EXPECT_THAT(queue.cache().runs, testing::ElementsAre(FrameRange{1110, 1129}));
}

TEST_F(LiveQueueTest, AFrameWaitsBrieflyForItsSuccessor) {
  queue.set_order({.neighbours = {2, 1}});
  arrive(9);
  EXPECT_EQ(take(), 7);
  ASSERT_TRUE(taken.next && taken.previous && taken.previous->previous);
  EXPECT_EQ(taken.next->presentation.number, 8);
  EXPECT_EQ(taken.previous->previous->presentation.number, 5);
  EXPECT_EQ(take(), -1);
  now = queue.end_of_wait();
  EXPECT_EQ(take(), 8);
  EXPECT_EQ(taken.next, nullptr);
  EXPECT_EQ(queue.end_of_wait(), never);
}

TEST_F(LiveQueueTest, ARecordingWaitsForTheSuccessorUntilTheEnd) {
  queue = LiveQueue(0, {.neighbours = {1, 1}}, true);
  queue.set_real_time(true);
  arrive(2);
  now += 1h;
  EXPECT_EQ(take(), 0);
  EXPECT_EQ(take(), -1);
  queue.close();
  EXPECT_EQ(take(), 1);
}

TEST_F(LiveQueueTest, JitterIsTheTypicalErrorOfAnInterval) {
  arrive(50);
  arrive(1, 5s);
  EXPECT_EQ(queue.jitter(), 0s) << "a stall is not jitter";
  for (int i = 0; i < 100; ++i) {
    arrive(1, 30ms);
    arrive(1, 50ms);
  }
  EXPECT_NEAR(in_ms(queue.jitter()), 10, 0.01);
}

}  // namespace
}  // namespace blitlens::test
