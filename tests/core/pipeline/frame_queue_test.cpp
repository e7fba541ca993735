// The queue and its cache, against a decoder that only counts.
#include "core/pipeline/frame_queue.hpp"

#include <random>

#include <gmock/gmock.h>

namespace blitlens {
namespace {

using testing::ElementsAre;

constexpr Course forwards{};
constexpr Course backwards{.is_backward = true};
constexpr Course stepping_back{.is_backward = true, .wraps = false};

/// A file of 1000 frames with a keyframe every 100, each frame of one byte unless told otherwise.
struct Rig {
  Rig(FrameNumber first, const Course& course, std::size_t cache_bytes)
      : queue(first, course, cache_bytes) {
    queue.set_count(1000);
  }

  /// Until the queue is content.
  void decode() {
    for (int turns = 0; const std::optional<FrameQueue::Job> job = queue.job(); ++turns) {
      ASSERT_LT(turns, 5000) << "it never rests";
      const FrameNumber key = job->target / 100 * 100;
      const FrameNumber start = position <= job->target ? std::max(position, key) : key;
      const FrameNumber number = std::max(start, job->keep_from);
      decoded += number - start + 1;
      position = number + 1;

      const Frame frame{.presentation = {.number = number}};
      Frame copy = frame;
      copy.is_from_cache = true;
      const std::size_t bytes = bytes_of(number);
      queue.deliver(frame, queue.would_keep(number, bytes) ? std::optional(copy) : std::nullopt,
                    bytes);
      ASSERT_LE(queue.cache().bytes, queue.cache().limit);
    }
  }

  Frame take() {
    decode();
    return queue.take().value_or(Frame{.presentation = {.number = -1}});
  }

  std::vector<FrameNumber> take(int count) {
    std::vector<FrameNumber> numbers(count);
    std::ranges::generate(numbers, [this] { return take().presentation.number; });
    return numbers;
  }

  FrameQueue queue;
  std::function<std::size_t(FrameNumber)> bytes_of = [](FrameNumber /*number*/) { return 1; };
  FrameNumber position = 0;
  FrameNumber decoded = 0;
};

TEST(FrameQueue, WrapsAtTheEndsOnlyWhenPlaying) {
  EXPECT_THAT(Rig(998, forwards, 50).take(4), ElementsAre(998, 999, 0, 1));
  EXPECT_THAT(Rig(1, backwards, 50).take(4), ElementsAre(1, 0, 999, 998));
  EXPECT_THAT(Rig(1, stepping_back, 50).take(3), ElementsAre(1, 0, -1));
  EXPECT_THAT(Rig(5000, {.wraps = false}, 50).take(2), ElementsAre(999, -1));
}

TEST(FrameQueue, GoesIntoALoopAndStaysThereWithoutDecodingAgain) {
  Rig rig(500, {.loop = FrameRange{210, 212}}, 50);
  EXPECT_THAT(rig.take(6), ElementsAre(500, 210, 211, 212, 210, 211));
  const FrameNumber decoded = rig.decoded;
  rig.queue.steer({.is_backward = true, .loop = FrameRange{210, 212}});
  EXPECT_THAT(rig.take(5), ElementsAre(210, 212, 211, 210, 212));
  EXPECT_EQ(rig.decoded, decoded);
}

TEST(FrameQueue, StepsBackAtOnceAfterPlaying) {
  Rig rig(0, forwards, 50);
  rig.take(300);
  EXPECT_THAT(rig.queue.cache().runs, ElementsAre(FrameRange{252, 301}));
  rig.queue.steer(stepping_back);
  for (FrameNumber n = 298; n >= 252; --n) {
    rig.queue.seek(n);
    EXPECT_EQ(rig.queue.take().value_or(Frame{}).presentation.number, n);
  }
}

TEST(FrameQueue, PlaysBackwardsWithAFewDecodesPerFrameAndNeverRunsDry) {
  for (const auto& [cache_frames, most_decodes] : {std::pair(400, 1100), std::pair(60, 2600)}) {
    Rig rig(999, backwards, cache_frames);
    for (FrameNumber n = 999; n > 10; --n) {
      ASSERT_EQ(rig.take().presentation.number, n);
      ASSERT_TRUE(n < 20 || rig.queue.has(n - 20)) << n;
    }
    EXPECT_LE(rig.decoded, most_decodes);
  }
}

TEST(FrameQueue, DecodesEveryLapOfPlainPlayback) {
  Rig rig(0, forwards, 5000);
  for (int i = 0; i < 2100; ++i) {
    ASSERT_FALSE(rig.take().is_from_cache) << i;
  }
  EXPECT_EQ(rig.queue.cache().bytes, 1000);
}

TEST(FrameQueue, GivesTheRightFrameWhateverIsDone) {
  std::mt19937 random(7);
  const auto any = [&](int count) { return static_cast<FrameNumber>(random() % count); };
  Rig rig(0, forwards, 40);
  rig.bytes_of = [](FrameNumber number) { return number / 130 % 2 == 0 ? 1 : 9; };
  Course course;
  FrameNumber at = rig.take().presentation.number;
  for (int turn = 0; turn < 20000; ++turn) {
    std::optional<FrameNumber> sought;
    if (const FrameNumber action = any(40); action == 0) {
      const FrameNumber first = any(1000);
      course = {any(2) == 0, any(2) == 0};
      course.loop = any(3) == 0 ? std::optional(FrameRange{first, first + any(50)}) : std::nullopt;
      rig.queue.steer(course);
    } else if (action == 1) {
      rig.queue.limit_cache(any(4) * any(60));
    } else if (action < 5) {
      sought = action == 2 ? any(1000) : std::clamp<FrameNumber>(at + any(9) - 4, 0, 999);
      rig.queue.seek(*sought);
    }
    const FrameNumber expected = sought ? *sought : course.after(at, 1000).value_or(-1);
    ASSERT_EQ(rig.take().presentation.number, expected) << "turn " << turn;
    at = expected >= 0 ? expected : at;

    std::size_t bytes = 0;
    for (const FrameRange& run : rig.queue.cache().runs) {
      for (FrameNumber n = run.first; n <= run.last; ++n) {
        bytes += rig.bytes_of(n);
      }
    }
    ASSERT_EQ(bytes, rig.queue.cache().bytes);
  }
}

}  // namespace
}  // namespace blitlens
