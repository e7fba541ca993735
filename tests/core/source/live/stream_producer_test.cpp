#include "core/source/live/stream_producer.hpp"

#include <atomic>
#include <numeric>

#include <gmock/gmock.h>

#include "core/source/blocking_source.hpp"
#include "core/source/live/live_tap.hpp"
#include "tests/support/counting_pipe.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

std::vector<int> counted_from(int first, int count) {
  std::vector<int> numbers(static_cast<std::size_t>(count));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

std::vector<int> counted_to_the_end(BlockingSource& source) {
  std::vector<int> numbers;
  while (const std::optional<Frame> frame = source.take({})) {
    numbers.push_back(counted_number(*frame));
  }
  return numbers;
}

std::shared_ptr<StreamProducer> patient_producer(const CountingPipe& pipe) {
  return std::make_shared<StreamProducer>(pipe.path(), StreamOptions{.stall_timeout = 2min});
}

TEST(StreamProducer, APipeYieldsEveryFrameWithItsNeighbours) {
  CountingPipe pipe("every.fifo");
  pipe.write(counting_stream());
  std::atomic<int> packets = 0;
  BlockingSource source(
      std::make_shared<StreamProducer>(
          pipe.path(), StreamOptions{.on_packet = [&](const LivePacket& /*packet*/) { ++packets; },
                                     .stall_timeout = Duration::max()}),
      {}, {1, 1});
  pipe.close();
  for (int number = 0; number < 100; ++number) {
    const Frame frame = source.take();
    ASSERT_EQ(counted_number(frame), number);
    EXPECT_EQ(frame.presentation.time, number * 40ms);
    EXPECT_EQ(frame.previous ? counted_number(*frame.previous) : -1, number - 1);
    EXPECT_EQ(frame.next ? counted_number(*frame.next) : 100, number + 1);
    EXPECT_GT(packets, number);
  }
  EXPECT_FALSE(source.take({}));
  EXPECT_EQ(source.source().info->codec, "h264");
  EXPECT_EQ(describe(source.source().damage), "");
}

TEST(StreamProducer, AnotherDecoderTakesOverAtAnyFrame) {
  CountingPipe pipe("handed-over.fifo");
  pipe.write(counting_stream());
  const std::shared_ptr<StreamProducer> producer = patient_producer(pipe);
  pipe.close();
  std::vector<int> numbers;
  while (producer->status().live.connection != Connection::ended) {
    if (const std::optional<ProducedFrame> produced = producer->next({})) {
      numbers.push_back(counted_number(produced->frame));
      if (numbers.size() % 20 < 2 || numbers.size() % 20 == 19) {  // around each keyframe
        producer->configure({});
      }
    }
  }
  EXPECT_EQ(numbers, counted_from(0, 100));
  EXPECT_EQ(producer->status().live.dropped, 0);
}

TEST(StreamProducer, ASilentPipeTimesOutAfterItsFrames) {
  CountingPipe pipe("silent.fifo");
  pipe.write_frames(10);
  std::atomic<int> packets = 0;
  const auto producer = std::make_shared<StreamProducer>(
      pipe.path(), StreamOptions{.on_packet = [&](const LivePacket& /*packet*/) { ++packets; },
                                 .stall_timeout = 50ms});
  const auto deadline = Clock::now() + 1min;
  while (packets < 10 && Clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
  BlockingSource source(producer, {});
  for (const int number : counted_from(0, 10)) {
    EXPECT_EQ(counted_number(source.take()), number);
  }
  EXPECT_THAT([&] { source.take(); }, testing::ThrowsMessage<SourceStalled>(testing::EndsWith(
                                          "silent.fifo: no video has arrived for 0.05 s")));
}

TEST(StreamProducer, AFastPipeIsHeldBackAndFinishesWithWhatWasRead) {
  CountingPipe pipe("fast.fifo");
  pipe.write_frames(600);
  BlockingSource source(patient_producer(pipe), {});
  EXPECT_EQ(counted_number(source.take()), 0);
  std::this_thread::sleep_for(50ms);
  source.finish();
  const std::vector<int> numbers = counted_to_the_end(source);
  EXPECT_LT(numbers.size(), 80U);
  EXPECT_EQ(numbers, counted_from(1, static_cast<int>(numbers.size())));
  EXPECT_GT(pipe.unread_bytes(), 0);
}

TEST(StreamProducer, ATapStartsAtTheKeyframeOnScreenAndEndsWithTheSource) {
  CountingPipe pipe("tapped.fifo");
  pipe.write(counting_stream());
  auto viewed =
      std::make_shared<StreamProducer>(pipe.path(), StreamOptions{.is_for_viewing = true});
  pipe.close();
  for (int frames = 0; frames < 45;) {
    frames += viewed->next({}) ? 1 : 0;
  }
  const std::shared_ptr<LiveTap> tap = viewed->tap();
  BlockingSource recording(tap->open({}), {});
  EXPECT_EQ(counted_to_the_end(recording), counted_from(40, 60));

  viewed.reset();
  BlockingSource too_late(tap->open({}), {});
  EXPECT_THROW(too_late.take(), Error);
}

TEST(StreamProducer, APipeWithNoVideoIsNamed) {
  CountingPipe pipe("text.fifo");
  pipe.write(std::string(3000, 'x'));
  BlockingSource source(patient_producer(pipe), {});
  pipe.close();
  EXPECT_THAT([&] { source.take(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("text.fifo: ")));
}

}  // namespace
}  // namespace blitlens::test
