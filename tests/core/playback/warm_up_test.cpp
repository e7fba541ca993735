#include "core/playback/warm_up.hpp"

#include <numeric>

#include <gmock/gmock.h>

#include "tests/support/faulty_strategy.hpp"
#include "tests/support/playback_test.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

TEST(WarmUp, LastsTwoSecondsOrAsLongAsTheProbe) {
  const Clock::time_point start;
  WarmUp warm_up;
  warm_up.start_if_ready(false, start - 900ms);
  EXPECT_FALSE(warm_up.has_started());
  warm_up.start_if_ready(true, start);
  EXPECT_TRUE(warm_up.is_on(start + 1900ms, false));
  EXPECT_FALSE(warm_up.is_on(start + 2100ms, false));
  EXPECT_TRUE(warm_up.is_on(start + 1min, true));
}

TEST(WarmUp, DoesNotWaitForAWindowThatNeverDraws) {
  const Clock::time_point start;
  WarmUp warm_up;
  warm_up.start_if_ready(false, start);
  warm_up.start_if_ready(false, start + WarmUp::longest_wait);
  EXPECT_TRUE(warm_up.has_started());
  EXPECT_FALSE(warm_up.is_on(start + WarmUp::longest_wait, true));
}

TEST(WarmUp, EndsWhenPlaybackIsSimplyTooSlow) {
  WarmUp warm_up;
  warm_up.start_if_ready(true, {});
  for (int frame = 0; frame < 100; ++frame) {
    warm_up.note_frame(frame % 10 == 0 ? 30ms : 0ms);
  }
  EXPECT_TRUE(warm_up.is_on({}, false));
  EXPECT_EQ(warm_up.waited(), 300ms);
  for (int frame = 0; frame < 8; ++frame) {
    warm_up.note_frame(frame % 2 == 0 ? 30ms : 0ms);
  }
  EXPECT_FALSE(warm_up.is_on({}, true));
}

Frame held_up_at_frame_5(const Frame& frame) {
  std::this_thread::sleep_for(frame.presentation.number == 5 ? 320ms : 0ms);
  return frame;
}

class SlowStart : public PlaybackTest {
 protected:
  /// Advances the playback while the window is too busy to draw.
  void advance_unseen(Duration time) {
    for (const auto end = Clock::now() + time; Clock::now() < end;) {
      playback.advance();
      std::this_thread::sleep_for(1ms);
    }
  }
};

TEST_F(SlowStart, ShowsEveryFrame) {
  playback.configure({&faulty_strategy<held_up_at_frame_5>()});
  playback.set_probing(true);
  // Frames of a tenth of a second leave room for a busy machine.
  playback.open(
      {make_clip("slow-start.mkv", "-r 10 -f lavfi -i testsrc=s=32x32:d=1:r=25 -c:v ffv1")});
  while (!playback.status().frame) {
    playback.advance();
  }
  advance_unseen(250ms);  // the window is being mapped
  EXPECT_EQ(playback.position(), 0);
  run_until([this] { return shown.back() >= 7; });
  advance_unseen(350ms);  // it paints its overlay for the first time
  run_until([this] { return shown.back() >= 10; });

  std::vector<FrameNumber> every(11);
  std::iota(every.begin(), every.end(), 0);
  EXPECT_EQ(shown, every);
  EXPECT_EQ(playback.status().dropped, 0);
  EXPECT_GE(playback.status().start_delay, 200ms);
}

}  // namespace
}  // namespace blitlens::test
