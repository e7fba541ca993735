// Tests the viewer's side of `play`. A thread stands in for the program.

#include "core/api/play/function_source.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"
#include "tests/support/playback_test.hpp"

namespace blitlens::test {
namespace {

/// Its function inverts the frame and halves its size.
class FunctionPlayback : public PlaybackTest {
 protected:
  void open(const std::filesystem::path& file, std::uint64_t flags = remote::play_starts_paused) {
    auto [programs, viewers] = remote::make_socket_pair();
    const auto link = std::make_shared<api::FunctionLink>(
        std::move(results.receiver),
        remote::Message{.flags = flags, .descriptor = std::move(viewers)});
    program_ =
        std::jthread([this, socket = std::move(programs)](const std::stop_token& stop) mutable {
          remote::Receiver inputs(std::move(socket), {});
          while (const std::optional<remote::Delivery> input = inputs.next_delivery(stop, never)) {
            answer(*input, stop);
          }
        });
    playback.open({.input = file,
                   .paused = (flags & remote::play_starts_paused) != 0,
                   .make_source = [link](const auto&... arguments) {
                     return std::make_unique<api::FunctionSource>(link, arguments...);
                   }});
  }

  std::vector<FrameNumber> calls() {
    const std::scoped_lock lock(mutex_);
    return calls_;
  }
  cv::Mat last_input() {
    const std::scoped_lock lock(mutex_);
    return last_input_;
  }
  /// The frame of the counting clip whose result is on screen, once no seek is pending.
  int processed() {
    settled();
    return frame_number_from_level(255 - level);
  }

  SenderAndReceiver results;
  std::atomic<int> milliseconds_a_call = 0;
  std::atomic<FrameNumber> fails_at = -1;
  std::atomic<FrameNumber> hangs_at = -1;

 private:
  void answer(const remote::Delivery& input, const std::stop_token& stop) {
    const Frame& frame = input.frames.front();
    const cv::Mat rgb = blitlens::as_mat(std::get<HostPicture>(frame.picture), 0).clone();
    {
      const std::scoped_lock lock(mutex_);
      calls_.push_back(frame.presentation.number);
      last_input_ = rgb;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds_a_call));
    while (frame.presentation.number == hangs_at && !stop.stop_requested()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (frame.presentation.number == fails_at) {
      results.sender->send_failure("no <cat>");
      return;
    }
    const cv::Mat result = ~rgb(cv::Rect({}, rgb.size() / 2));
    api::PostBuilder builder(nullptr);
    builder.add({Tensor::of(result)});
    builder.post().request = input.request;
    builder.post().function_time = std::chrono::milliseconds(7);
    results.send(builder);
  }

  std::mutex mutex_;
  std::vector<FrameNumber> calls_;
  cv::Mat last_input_;
  std::jthread program_;
};

TEST_F(FunctionPlayback, StepsSeeksAndReversesThroughTheFunction) {
  open(counting_clip(), remote::play_starts_paused | remote::play_skips_no_frame);
  EXPECT_EQ(processed(), 0);
  EXPECT_EQ(picture.size(), (Size{160, 120}));
  playback.step(1);
  EXPECT_EQ(processed(), 1);
  playback.seek(60);
  EXPECT_EQ(processed(), 60);
  playback.step(-1);
  EXPECT_EQ(processed(), 59);
  EXPECT_THAT(calls(), testing::ElementsAre(0, 1, 60, 59));

  playback.set_speed(Pace::unpaced);  // so that no frame is dropped for being late
  for (const int direction : {-1, 1}) {
    const FrameNumber start = playback.position();
    playback.set_backward(direction < 0);
    playback.set_playing(true);
    shown.clear();
    run_until([&] { return shown.size() >= 3; });
    playback.set_playing(false);
    EXPECT_EQ(shown.front(), start + direction);
    EXPECT_EQ(processed(), playback.position());
  }
  playback.choose_decoder(DecoderChoice::software);
  const FrameNumber position = playback.position();
  EXPECT_EQ(processed(), position);

  playback.configure({find_strategy("cpu-upload"), {Filter::parse("difference")}});
  playback.seek(20);
  settled();
  EXPECT_THAT(calls(), testing::IsSupersetOf({19, 20}));
  EXPECT_GT(level, 0);
  EXPECT_THAT(notices, testing::IsEmpty());
}

TEST_F(FunctionPlayback, TheInputIsUprightRgbAsTheReaderGivesIt) {
  const std::filesystem::path clip = rotated_clip(
      "play-turned.mp4", make_clip("play.mp4", test_source(64, 48, 2) + " -pix_fmt yuv420p"), 90);
  open(clip);
  settled();
  cv::Mat expected(64, 48, CV_8UC3);
  VideoReader<cv::Mat>(clip).read_into([&](const FrameToPlace&) { return Tensor::of(expected); });
  EXPECT_TRUE(agrees(last_input(), expected));
  EXPECT_EQ(metadata.presentation.orientation, Orientation{});
}

TEST_F(FunctionPlayback, ASlowFunctionGetsOnlySomeFrames) {
  milliseconds_a_call = 90;  // over two frames' time
  open(counting_clip(), 0);
  run_until([&] { return shown.size() >= 5; });
  EXPECT_GE(shown.back(), 6);
  EXPECT_EQ(frame_number_from_level(255 - level), shown.back());
}

TEST_F(FunctionPlayback, ASlowFunctionGetsEveryFrameOnceIfItAsksTo) {
  milliseconds_a_call = 90;
  open(counting_clip(), remote::play_skips_no_frame);
  for (const FrameNumber pause_at : {2, 5}) {
    run_until([&] { return playback.position() >= pause_at; });
    playback.set_playing(false);
    playback.advance();
    playback.set_playing(true);
  }
  std::vector<FrameNumber> first = calls();
  first.resize(6);
  EXPECT_THAT(first, testing::ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST_F(FunctionPlayback, AFailurePausesAtItsFrameAndIsNamedFromThenOn) {
  fails_at = 3;
  open(counting_clip(), remote::play_skips_no_frame);
  run_until([&] { return !notices.empty(); });
  EXPECT_EQ(settled(), 3);
  EXPECT_FALSE(playback.status().is_playing);
  results.sender->leave();
  playback.step(-1);
  EXPECT_EQ(settled(), 2);
  EXPECT_EQ(playback.status().source.function_failure, "The function has failed:\nno <cat>");
}

TEST_F(FunctionPlayback, AFunctionThatHangsHoldsUpNeitherReopeningNorTheProgramsEnd) {
  hangs_at = 1;
  open(counting_clip());
  EXPECT_EQ(processed(), 0);
  playback.step(1);
  run_until([&] { return calls().size() == 2; });
  playback.choose_decoder(DecoderChoice::software);
  playback.advance();
  results.sender->leave();
  EXPECT_EQ(settled(), 1);
  EXPECT_EQ(playback.status().source.function_failure, "The program has ended.");
}

}  // namespace
}  // namespace blitlens::test
