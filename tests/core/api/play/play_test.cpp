// Tests `play` with the real viewer, by what appears on the X display.

#include "blitlens/play.hpp"

#include <atomic>
#include <stdexcept>
#include <thread>

#include "blitlens/cuda_streams.hpp"
#include "tests/core/api/imshow_window_fixture.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/core/source/remote/sender_and_receiver.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/requirements.hpp"

namespace blitlens::test {
namespace {

class PlayWindow : public ImshowWindow {
 protected:
  PlayWindow() { title = fmt::format("play-{}.mp4", getpid()); }

  std::filesystem::path clip() const {
    return make_clip(title, test_source(320, 240, 30) + " -c:v libx264 -pix_fmt yuv420p");
  }

  /// Plays until `colours` are on screen, and then does `then` on another thread.
  void play_until_shown(const Quarters& colours, const PlayFunction& process, PlayOptions options,
                        const std::function<void()>& then) const {
    const std::filesystem::path file = clip();
    std::atomic<bool> has_failed = false;
    const std::jthread user([&] {
      const testing::AssertionResult is_shown = appears(colours);
      EXPECT_TRUE(is_shown);
      has_failed = !is_shown;
      then();
    });
    options.should_stop = [&] { return has_failed.load(); };
    play(file, process, options);
  }
};

TensorImage bgr_image(const Tensor& pixels) {
  return {pixels, ChannelOrder::bgr};
}

TEST_F(PlayWindow, RefusesWhatItCannotPlayBeforeItOpensAWindow) {
  set_variable("BLITLENS_VIEWER", "false");
  const PlayFunction unchanged = [](const PlayInput& frame) { return frame.mat(); };
  EXPECT_THAT(message_thrown_by([&] { play(scratch_folder() / "absent.mp4", unchanged); }),
              testing::HasSubstr("absent.mp4: "));
  EXPECT_THAT([&] { play("-", unchanged); }, is_refused_for("is a pipe"));
  EXPECT_THAT([&] { play(clip(), {}); }, is_refused_for("needs a function"));
  EXPECT_THAT(message_thrown_by([&] { play(clip(), unchanged); }),
              testing::HasSubstr("'false' exited with status 1"));
}

TEST_F(PlayWindow, ShowsTheFunctionsResultsUntilTheWindowIsClosed) {
  hide_opencl_from_viewers();
  const cv::Mat result = picture_of_quarters(quarters_for(1));
  const std::thread::id caller = std::this_thread::get_id();
  const PlayFunction process = [&](const PlayInput& frame) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(frame.mat().size(), cv::Size(320, 240));
    EXPECT_EQ(frame.info.time, frame.info.number * std::chrono::milliseconds(40));
    return PlayResult(bgr_image(Tensor::of(result)), {});
  };
  play_until_shown(quarters_for(1), process, {.paused = true}, [&] { close_as_user(); });
  EXPECT_TRUE(has_gone());
}

TEST_F(PlayWindow, KeepsFramesOnTheDeviceAndPassesAnExceptionOn) {
  skip_if_refused("cuda-pageable", refusal_from(cuda::current_device));
  if (IsSkipped() || HasFailure()) {
    return;
  }
  const cuda::View result = cuda::View::allocate({64, 48}, CV_8UC3);
  cuda::copy(picture_of_quarters(quarters_for(2)), result, nullptr).wait();
  VideoReader<cv::Mat> reader(clip());
  std::atomic<bool> was_shown = false;
  const PlayFunction process = [&](const PlayInput& frame) {
    if (was_shown) {
      throw std::out_of_range("enough");
    }
    cv::Mat given;
    cuda::copy(frame.view(), given, nullptr).wait();
    const cv::Mat expected(240, 320, CV_8UC3);
    reader.read_frames_into({frame.info.number},
                            [&](const FrameToPlace&) { return Tensor::of(expected); });
    EXPECT_TRUE(agrees(given, expected, 1)) << frame.info.number;
    return PlayResult(bgr_image(Tensor::of(result)), {});
  };
  EXPECT_THROW(
      play_until_shown(quarters_for(2), process, {.cuda_device = 0}, [&] { was_shown = true; }),
      std::out_of_range);
  EXPECT_TRUE(desktop.find(title));
  close_as_user();
  EXPECT_TRUE(has_gone());
}

}  // namespace
}  // namespace blitlens::test
