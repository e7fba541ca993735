#include "core/playback/pacer.hpp"

#include <gtest/gtest.h>

namespace blitlens {
namespace {

using namespace std::chrono_literals;
using enum Pacer::Decision;

constexpr Clock::time_point start_time(1000s);

Presentation frame(FrameNumber number) {
  return {.number = number, .time = number * 40ms, .duration = 40ms};
}

Pacer started_at(FrameNumber number) {
  Pacer pacer;
  pacer.start(frame(number), start_time);
  return pacer;
}

TEST(Pacer, FollowsTimestampsRatherThanARate) {
  EXPECT_EQ(started_at(10).due({.number = 11, .time = 700ms}), start_time + 300ms);
}

TEST(Pacer, DoesNotDriftWhenFramesAreALittleLate) {
  Pacer pacer = started_at(0);
  for (FrameNumber n = 1; n < 100; ++n) {
    EXPECT_EQ(pacer.pass(frame(n), start_time + n * 40ms + 15ms, true), show);
  }
  EXPECT_EQ(pacer.due(frame(100)), start_time + 4s);
}

TEST(Pacer, GivesTheLastFrameItsTimeBeforeLooping) {
  EXPECT_EQ(started_at(99).due(frame(0)), start_time + 40ms);
}

TEST(Pacer, KeepsTheFirstFrameWhenLoopingTakesAWhile) {
  EXPECT_EQ(started_at(99).pass(frame(0), start_time + 200ms, true), show);
}

TEST(Pacer, DropsTheFramesWhoseTimeIsOver) {
  Pacer pacer = started_at(0);
  EXPECT_EQ(pacer.pass(frame(1), start_time + 130ms, true), drop);
  EXPECT_EQ(pacer.pass(frame(2), start_time + 130ms, true), drop);
  EXPECT_EQ(pacer.pass(frame(3), start_time + 130ms, true), show);
  EXPECT_EQ(pacer.due(frame(4)), start_time + 160ms);
}

TEST(Pacer, SlowsDownWhenDroppingWouldGainNothing) {
  Pacer pacer = started_at(0);
  EXPECT_EQ(pacer.pass(frame(1), start_time + 130ms, false), show);
  EXPECT_EQ(pacer.due(frame(2)), start_time + 170ms);
}

TEST(Pacer, ScalesTimeBySpeedEitherWay) {
  Pacer pacer = started_at(10);
  pacer.set_pace({.speed = 0.1});
  EXPECT_EQ(pacer.due(frame(11)), start_time + 400ms);
  pacer.set_pace({.speed = 8, .is_backward = true});
  EXPECT_EQ(pacer.due(frame(9)), start_time + 5ms);
  EXPECT_EQ(pacer.pass(frame(9), start_time + 12ms, true), drop);
  EXPECT_EQ(pacer.pass(frame(8), start_time + 12ms, true), show);
}

TEST(Pacer, NeitherWaitsNorDropsWhenUnpaced) {
  Pacer pacer = started_at(0);
  pacer.set_pace({.speed = Pace::unpaced});
  EXPECT_EQ(pacer.due(frame(1)), start_time);
  EXPECT_EQ(pacer.pass(frame(1), start_time + 1s, true), show);
}

TEST(Pacer, GoesOnFromWhereItWasAfterASuspend) {
  Pacer pacer = started_at(0);
  EXPECT_EQ(pacer.pass(frame(1), start_time + 1h, true), show);
  EXPECT_EQ(pacer.due(frame(2)), start_time + 1h + 40ms);
}

}  // namespace
}  // namespace blitlens
