#include "core/source/live/real_time_detector.hpp"

#include <gtest/gtest.h>

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

class RealTimeDetectorTest : public testing::Test {
 protected:
  /// Sends frames of 40 ms, `interval` apart. Returns after how many of them it was real time.
  int send(int frames, Duration interval) {
    int in_real_time = 0;
    for (int i = 0; i < frames; ++i) {
      now += interval;
      time += 40ms;
      detector.add(time, now);
      in_real_time += detector.is_real_time() ? 1 : 0;
    }
    return in_real_time;
  }

  /// Sends bursts of two seconds, `interval` apart.
  int send_bursts(int bursts, Duration interval = 2s) {
    int in_real_time = 0;
    for (int i = 0; i < bursts; ++i) {
      in_real_time += send(1, interval);
      in_real_time += send(49, 0s);
    }
    return in_real_time;
  }

  RealTimeDetector detector;
  Clock::time_point now;
  Duration time{};
};

TEST_F(RealTimeDetectorTest, ACameraIsRecognisedASecondAfterItsBacklog) {
  EXPECT_EQ(send(100, 0ms), 0);
  EXPECT_EQ(send(24, 40ms), 0);
  send(2, 40ms);
  EXPECT_EQ(send(1000, 40ms), 1000);
}

TEST_F(RealTimeDetectorTest, AFasterSenderIsNot) {
  EXPECT_EQ(send(500, 30ms), 0);
  EXPECT_EQ(send(50, 100ms), 0) << "its backlog must be played, even if it slows down";
}

TEST_F(RealTimeDetectorTest, NorIsOneThatOnlyKeepsTheReadersPace) {
  for (int i = 0; i < 100; ++i) {
    EXPECT_EQ(send(1, 40ms), 0);
    detector.note_wait();
  }
}

TEST_F(RealTimeDetectorTest, NorIsOneThatSendsBurstsEvenAfterItHasLostTime) {
  EXPECT_EQ(send_bursts(10), 0);
  EXPECT_EQ(send_bursts(1, 9s), 0);
  EXPECT_EQ(send_bursts(10), 0);
  EXPECT_EQ(detector.catch_up_time(time - 2s, now), std::nullopt);
}

TEST_F(RealTimeDetectorTest, AViewerOfBurstsReturnsToAboutOneBurstBehind) {
  send(500, 0s);
  send_bursts(2);
  EXPECT_EQ(detector.catch_up_time(0s, now), std::nullopt) << "it may yet be a faster sender";
  send_bursts(1);
  EXPECT_EQ(detector.catch_up_time(0s, now), time - 2500ms);
  EXPECT_EQ(detector.catch_up_time(0s, now + 1s), time - 1500ms);
  EXPECT_EQ(detector.catch_up_time(time - 3s, now), std::nullopt);

  send(1, 10s);  // a stall, and its backlog
  send(249, 0s);
  EXPECT_EQ(detector.catch_up_time(time - 10s, now), time - 2500ms);
  send(50, 0s);
  EXPECT_FALSE(detector.is_real_time_in_bursts()) << "that is more than the backlog";
}

TEST_F(RealTimeDetectorTest, NothingIsSkippedOfBurstsAtAnotherPace) {
  for (const Duration interval : {1850ms, 100ms, 2200ms}) {
    for (int i = 0; i < 20; ++i) {
      send_bursts(1, interval);
      EXPECT_EQ(detector.catch_up_time(0s, now), std::nullopt);
    }
  }
}

TEST_F(RealTimeDetectorTest, ASlowerSenderIs) {
  send(5, 300ms);
  EXPECT_EQ(send(20, 300ms), 20);
}

TEST_F(RealTimeDetectorTest, AStallOrADriftingClockChangesNothingButAFloodDoes) {
  send(30, 40ms);
  EXPECT_EQ(send(1, 3040ms) + send(75, 0ms) + send(50, 40ms), 126);
  EXPECT_EQ(send(5000, 39900us), 5000);
  send(15, 0ms);
  EXPECT_EQ(send(100, 10ms), 0);
}

}  // namespace
}  // namespace blitlens::test
