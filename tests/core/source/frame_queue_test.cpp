// Tests FrameQueue and its cache with simulated decoders.
#include "core/source/frame_queue.hpp"

#include <random>

#include <gmock/gmock.h>

#include "tests/support/simulated_queue.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;

constexpr PlaybackOrder forwards{};
constexpr PlaybackOrder backwards{.is_backward = true};
constexpr PlaybackOrder stepping_back{.is_backward = true, .wraps = false};
constexpr PlaybackOrder fast_forwards{.wants_max_throughput = true};
constexpr PlaybackOrder fast_backwards{.is_backward = true, .wants_max_throughput = true};

/// The first and last of a frame and the neighbours that are attached to it.
FrameRange span_of(const Frame& frame) {
  FrameNumber first = frame.presentation.number;
  for (const Frame* earlier = frame.previous.get(); earlier != nullptr;
       earlier = earlier->previous.get()) {
    --first;
    EXPECT_EQ(earlier->presentation.number, first);
  }
  return {first, (frame.next ? *frame.next : frame).presentation.number};
}

TEST(FrameQueue, WrapsAtTheEndsOnlyWhenPlaying) {
  EXPECT_THAT(SimulatedQueue(998, forwards, 50).take(4), ElementsAre(998, 999, 0, 1));
  EXPECT_THAT(SimulatedQueue(1, backwards, 50).take(4), ElementsAre(1, 0, 999, 998));
  EXPECT_THAT(SimulatedQueue(1, stepping_back, 50).take(3), ElementsAre(1, 0, -1));
  EXPECT_THAT(SimulatedQueue(5000, {.wraps = false}, 50).take(2), ElementsAre(999, -1));
}

TEST(FrameQueue, GoesIntoALoopAndStaysThereWithoutDecodingAgain) {
  SimulatedQueue simulation(500, {.loop = FrameRange{210, 212}}, 50);
  EXPECT_THAT(simulation.take(6), ElementsAre(500, 210, 211, 212, 210, 211));
  const FrameNumber decoded = simulation.decoded;
  simulation.queue.set_order({.is_backward = true, .loop = FrameRange{210, 212}});
  EXPECT_THAT(simulation.take(5), ElementsAre(210, 212, 211, 210, 212));
  EXPECT_EQ(simulation.decoded, decoded);
}

TEST(FrameQueue, StepsBackAtOnceAfterPlaying) {
  SimulatedQueue simulation(0, forwards, 50);
  simulation.take(300);
  EXPECT_THAT(simulation.queue.cache().runs, ElementsAre(FrameRange{252, 301}));
  simulation.queue.set_order(stepping_back);
  for (FrameNumber n = 298; n >= 252; --n) {
    simulation.queue.seek(n);
    EXPECT_EQ(simulation.queue.take().value_or(Frame{}).presentation.number, n);
  }
}

TEST(FrameQueue, PlaysBackwardsWithAFewDecodesPerFrameAndNeverRunsDry) {
  for (const auto& [cache_frames, most_decodes] : {std::pair(400, 1100), std::pair(60, 2600)}) {
    SimulatedQueue simulation(999, backwards, cache_frames);
    for (FrameNumber n = 999; n > 10; --n) {
      ASSERT_EQ(simulation.take().presentation.number, n);
      ASSERT_TRUE(n < 20 || simulation.queue.has(n - 20)) << n;
    }
    EXPECT_LE(simulation.decoded, most_decodes);
  }
}

TEST(FrameQueue, DecodesEveryPassOfPlainPlayback) {
  SimulatedQueue simulation(0, forwards, 5000);
  for (int i = 0; i < 2100; ++i) {
    ASSERT_FALSE(simulation.take().is_from_cache) << i;
  }
  EXPECT_EQ(simulation.queue.cache().bytes, 1000);
}

TEST(FrameQueue, SuppliesThePreviousFrameWithoutDecodingItTwice) {
  SimulatedQueue simulation(300, {.neighbours = {1, 0}}, 0);
  for (FrameNumber n = 300; n < 500; ++n) {
    ASSERT_EQ(span_of(simulation.take()), (FrameRange{n - 1, n}));
  }
  EXPECT_EQ(simulation.decoded, 100 + 200 + 2)
      << "the GOP before, those taken, and those that are ready";
}

TEST(FrameQueue, SuppliesBothNeighboursWithoutDecodingThemTwice) {
  SimulatedQueue simulation(0, {.wraps = false, .neighbours = {2, 1}}, 0);
  for (FrameNumber n = 0; n < 1000; ++n) {
    ASSERT_EQ(span_of(simulation.take()),
              (FrameRange{std::max<FrameNumber>(n - 2, 0), std::min<FrameNumber>(n + 1, 999)}));
  }
  EXPECT_EQ(simulation.decoded, 1000);
}

/// Steady-state frames per tick, for a player that takes each frame as soon as it is ready.
double rate_of(SimulatedQueue&& simulation) {
  for (int i = 0; i < 200; ++i) {
    simulation.take_eagerly();
  }
  const FrameNumber before = simulation.ticks;
  for (int i = 0; i < 2000; ++i) {
    simulation.take_eagerly();
  }
  return 2000.0 / static_cast<double>(simulation.ticks - before);
}

TEST(FrameQueue, ParallelSpeedScalesWithDecodersAndCacheSize) {
  EXPECT_GT(rate_of({0, fast_forwards, 1000, 7, 50}), 6.5);
  EXPECT_GT(rate_of({0, fast_forwards, 1000, 2, 50}), 1.9);
  EXPECT_GT(rate_of({0, fast_forwards, 85, 7, 1}), 6.5) << "all keyframes";
  EXPECT_GT(rate_of({0, fast_forwards, 85, 7, 60}), 3.5) << "the bound is 1 + 2 * 85 / 60";
  EXPECT_GT(rate_of({0, fast_forwards, 85, 7, 250}), 1.4);
  for (const FrameNumber gop : {1, 60, 250}) {
    EXPECT_GT(rate_of({999, fast_backwards, 85, 7, gop}), 2 * rate_of({999, backwards, 85, 7, gop}))
        << gop;
  }
}

TEST(FrameQueue, ParallelDecodingDecodesEachFrameOncePerPass) {
  SimulatedQueue simulation(0, fast_forwards, 5000, 4);
  for (int i = 0; i < 2100; ++i) {
    ASSERT_FALSE(simulation.take_eagerly().is_from_cache) << i;
  }
  EXPECT_LE(simulation.decoded, 2100 + simulation.queue.parallel().frames_ahead);
  EXPECT_EQ(simulation.queue.parallel().decoders, 4);
}

TEST(FrameQueue, ParallelDecodingStopsOnceALoopIsCached) {
  SimulatedQueue simulation(150, {.loop = FrameRange{150, 449}, .wants_max_throughput = true}, 300,
                            4);
  for (int i = 0; i < 1000; ++i) {
    ASSERT_EQ(simulation.take_eagerly().presentation.number, 150 + (i % 300));
  }
  EXPECT_GT(simulation.queue.parallel().decoded, 250);
  EXPECT_EQ(simulation.decoded, 350) << "from the keyframe at 100";
  EXPECT_EQ(simulation.queue.parallel().decoders, 1);
}

TEST(FrameQueue, KeepsToOneDecoderWhereMoreWouldNotHelp) {
  const auto in_parallel = [](SimulatedQueue&& simulation, bool player_is_slow = false) {
    for (int i = 0; i < 300; ++i) {
      if (player_is_slow) {
        simulation.take();
      } else {
        simulation.take_eagerly();
      }
    }
    return simulation.queue.parallel().decoded;
  };
  EXPECT_GT(in_parallel({0, fast_forwards, 85, 7}), 0);
  EXPECT_EQ(in_parallel({0, fast_forwards, 85, 7}, true), 0);
  EXPECT_EQ(in_parallel({0, forwards, 85, 7}), 0);
  EXPECT_EQ(in_parallel({0, fast_forwards, 20, 7}), 0) << "too little room";
  EXPECT_EQ(in_parallel({0, fast_forwards, 5000, 7, 1000}), 0) << "one GOP";
}

TEST(FrameQueue, OpensNoMoreDecodersThanThereIsRoomFor) {
  SimulatedQueue simulation(0, fast_forwards, 85, 7, 50);
  for (int i = 0; i < 1500; ++i) {
    simulation.take_eagerly();
  }
  EXPECT_THAT(simulation.queue.parallel().decoders, testing::AnyOf(4, 5));
}

/// Seeks, changes the playback order and resizes the cache at random.
class RandomPlayer {
 public:
  explicit RandomPlayer(SimulatedQueue& simulation) : simulation_(&simulation) {}

  const PlaybackOrder& order() const { return order_; }
  FrameNumber any(int count) { return static_cast<FrameNumber>(random_() % count); }

  /// May perform one random action. Returns the seek target if the action was a seek.
  std::optional<FrameNumber> act(FrameNumber at, int rarity) {
    std::optional<FrameNumber> sought;
    if (const FrameNumber action = any(rarity); action < 2) {
      const FrameNumber first = any(1000);
      order_ = {
          any(2) == 0, any(4) > 0, std::nullopt, any(4) > 0,
          Neighbours::needed_for(any(2) == 0, any(2) == 0 ? Deinterlace::field : Deinterlace::off)};
      if (any(3) == 0) {
        order_.loop = FrameRange{first, first + any(any(2) == 0 ? 4 : 300)};
      }
      simulation_->queue.set_order(order_);
    } else if (action == 2) {
      simulation_->queue.limit_cache(any(4) * any(any(2) == 0 ? 60 : 600));
    } else if (action < 6) {
      sought = action == 3 ? any(1000) : std::clamp<FrameNumber>(at + any(9) - 4, 0, 999);
      simulation_->queue.seek(*sought);
    }
    return sought;
  }

 private:
  SimulatedQueue* simulation_;
  std::mt19937 random_{7};
  PlaybackOrder order_;
};

std::size_t bytes_in_runs(const SimulatedQueue& simulation) {
  std::size_t bytes = 0;
  for (const FrameRange& run : simulation.queue.cache().runs) {
    for (FrameNumber n = run.first; n <= run.last; ++n) {
      bytes += simulation.bytes_of(n);
    }
  }
  return bytes;
}

void expect_right_frames(int decoders, FrameNumber gop, int rarity) {
  SCOPED_TRACE(testing::Message() << decoders << " decoders, GOPs of " << gop);
  SimulatedQueue simulation(0, forwards, 40, decoders, gop);
  simulation.bytes_of = [](FrameNumber number) { return number / 130 % 2 == 0 ? 1 : 9; };
  RandomPlayer player(simulation);
  FrameNumber at = simulation.take().presentation.number;
  for (int turn = 0; turn < 20000; ++turn) {
    const std::optional<FrameNumber> sought = player.act(at, rarity);
    const FrameNumber expected = sought ? *sought : player.order().after(at, 1000).value_or(-1);
    const Frame frame =
        player.any(decoders > 1 ? 30 : 2) == 0 ? simulation.take() : simulation.take_eagerly();
    ASSERT_EQ(frame.presentation.number, expected) << "turn " << turn;
    if (const auto [before, after] = player.order().neighbours; expected >= 0) {
      const FrameRange span = span_of(frame);
      ASSERT_TRUE(span.contains(std::max<FrameNumber>(expected - before, 0)) &&
                  span.contains(std::min<FrameNumber>(expected + after, 999)))
          << "turn " << turn;
      ASSERT_GE(span.first, expected - 2) << "turn " << turn;
    }
    at = expected >= 0 ? expected : at;
    // Parallel decoding budgets every frame at the largest frame size.
    ASSERT_LE(bytes_in_runs(simulation), simulation.queue.cache().bytes);
    ASSERT_TRUE(decoders > 1 || bytes_in_runs(simulation) == simulation.queue.cache().bytes);
  }
  EXPECT_EQ(simulation.queue.parallel().decoded > 1000, decoders > 1);
}

TEST(FrameQueue, DeliversTheRightFramesUnderRandomCommands) {
  expect_right_frames(1, 100, 40);
  expect_right_frames(2, 30, 200);
  expect_right_frames(7, 7, 200);
}

}  // namespace
}  // namespace blitlens::test
