// Tests how the player treats imshow's batches.

#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "core/source/live/live_tap.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"
#include "tests/support/playback_test.hpp"

namespace blitlens::test {
namespace {

class BatchPlayback : public PlaybackTest {
 protected:
  /// Frame n is grey at level `first_level` + n.
  void send_batch(int first_level, int count) const {
    std::vector<cv::Mat> images;
    std::vector<TensorImage> batch;
    batch.reserve(count);
    for (int index = 0; index < count; ++index) {
      batch.push_back(
          {Tensor::of(images.emplace_back(4, 6, CV_8U, cv::Scalar(first_level + index)))});
    }
    both.send_batch(batch);
  }

  void run_until_level(int wanted) {
    run_until([&] { return level == wanted && !playback.status().is_seeking; });
  }

  SenderAndReceiver both;
};

TEST_F(BatchPlayback, ABatchIsSteppedAndPlayedLikeAFileUntilALaterCallReplacesIt) {
  playback.limit_cache(0);
  send_batch(100, 20);
  playback.open({.input = Input("a title"), .producer = std::move(both.receiver)});
  run_until_level(100);
  PlaybackStatus status = playback.status();
  EXPECT_FALSE(status.is_playing);
  ASSERT_TRUE(status.source.index);
  EXPECT_EQ(status.source.index->count(), 20);

  playback.seek(99);
  run_until_level(119);
  playback.step(-2);
  run_until_level(117);
  EXPECT_EQ(metadata.presentation.number, 17);

  send_batch(130, 20);
  run_until_level(147);
  send_batch(10, 3);
  run_until_level(12);
  EXPECT_FALSE(playback.status().is_playing);

  playback.set_backward(true);
  playback.set_playing(true);
  shown.clear();
  run_until([&] { return shown.size() >= 4; });
  EXPECT_THAT(shown, testing::ElementsAre(1, 0, 2, 1));
  playback.set_playing(false);

  for (const int single : {200, 201}) {
    both.send(cv::Mat(4, 6, CV_8U, cv::Scalar(single)));
    run_until_level(single);
  }
  status = playback.status();
  EXPECT_TRUE(status.is_playing);
  EXPECT_FALSE(status.pace.is_backward);
  EXPECT_EQ(status.source.index, nullptr);

  send_batch(50, 5);
  both.sender.reset();
  run_until_level(50);
  run_until([&] {
    return playback.status().source.live.value_or(LiveStatus{}).connection == Connection::ended;
  });
  playback.step(4);
  run_until_level(54);
  EXPECT_THAT(notices, testing::IsEmpty());
}

TEST_F(BatchPlayback, ARecordingHasTheShownBatchAndAllThatFollows) {
  send_batch(10, 3);
  playback.open({.input = Input("a title"), .producer = std::move(both.receiver)});
  run_until_level(10);
  const std::shared_ptr<FrameProducer> recording = playback.status().source.tap->open({});
  send_batch(20, 2);
  run_until_level(20);
  for (const int single : {30, 31}) {  // once the second is shown, the first has been copied
    both.send(cv::Mat(4, 6, CV_8U, cv::Scalar(single)));
    run_until_level(single);
  }
  recording->finish();

  Duration latest{-1};
  for (const int expected : {10, 11, 12, 20, 21, 30}) {
    const Frame frame = recording->next({}).value_or(ProducedFrame{}).frame;
    ASSERT_EQ(frame.format().size, (Size{6, 4}));
    EXPECT_EQ(as_mat(std::get<HostPicture>(frame.picture), 0).at<std::uint8_t>(0), expected);
    EXPECT_GT(frame.presentation.time, std::exchange(latest, frame.presentation.time));
  }
}

}  // namespace
}  // namespace blitlens::test
