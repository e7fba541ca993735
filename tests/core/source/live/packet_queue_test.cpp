#include "core/source/live/packet_queue.hpp"

#include <gmock/gmock.h>

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class PacketQueueTest : public testing::Test {
 protected:
  /// K is a keyframe, p another video packet, and s sound. A video packet's time is its number.
  void push(std::string_view kinds, int bytes = 0) {
    for (const char kind : kinds) {
      const auto packet = std::make_shared<LivePacket>();
      packet->source.packet = ffmpeg::PacketPtr(av_packet_alloc());
      packet->source.packet->size = bytes;
      if (kind != 's') {
        packet->video = std::make_shared<VideoTrack>();
        packet->mark = {
            .ordinal = number, .time = number * 1ms, .duration = 1ms, .is_key = kind == 'K'};
        ++number;
      }
      queue.push(packet);
    }
  }

  std::vector<std::int64_t> pop_video() {
    std::vector<std::int64_t> numbers;
    while (!queue.is_empty()) {
      if (const PacketQueue::Packet packet = queue.pop(); packet->is_video()) {
        numbers.push_back(packet->mark.ordinal);
      }
    }
    return numbers;
  }

  PacketQueue queue;
  std::int64_t number = 0;
};

TEST_F(PacketQueueTest, RewindsToTheKeyframeThatTheNextFrameNeeds) {
  push("KpsKpKp");
  EXPECT_EQ(queue.duration(), 6ms);
  pop_video();
  EXPECT_EQ(queue.bytes(), 0U);
  queue.release_up_to(3ms);  // the decoder still holds the frames from 4 on
  queue.rewind();
  EXPECT_THAT(pop_video(), ElementsAre(2, 3, 4, 5));
  EXPECT_FALSE(queue.take_skip());
  EXPECT_EQ(queue.skipped(), 0);
}

TEST_F(PacketQueueTest, SkipsToAKeyframeAndCountsWhatWasLost) {
  push("sKp");
  queue.skip_to_latest_key();
  EXPECT_FALSE(queue.take_skip());
  push("pKpsKp");
  queue.skip_to_latest_key();
  EXPECT_TRUE(queue.take_skip());
  EXPECT_THAT(pop_video(), ElementsAre(5, 6));
  push("p");
  queue.skip_to_coming_key();
  push("ppKp");
  EXPECT_THAT(pop_video(), ElementsAre(10, 11));
  EXPECT_EQ(queue.skipped(), 8);
}

TEST_F(PacketQueueTest, KeepsOnlySoMuchOfAnEndlessGop) {
  push("K" + std::string(99, 'p'), 4 << 20);
  pop_video();
  int kept = 0;
  queue.for_each([&](const LivePacket& /*packet*/) { ++kept; });
  EXPECT_LT(kept, 64);
  queue.rewind();
  push(std::string(1000, 'p'));
  EXPECT_THAT(pop_video(), testing::SizeIs(400)) << "it stops waiting for a keyframe";
}

}  // namespace
}  // namespace blitlens::test
