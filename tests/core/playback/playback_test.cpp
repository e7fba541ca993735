#include "core/playback/playback.hpp"

#include <limits>
#include <thread>

#include <gmock/gmock.h>

#include "core/base/device_call.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/faulty_strategy.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/playback_test.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(PlaybackTest, OpensAtTheFrameAskedForOrTheLast) {
  playback.open({counting_clip(), 47, true});
  EXPECT_EQ(settled(), 47);
  playback.open({counting_clip(), 5000, true});
  EXPECT_EQ(settled(), 99);
  EXPECT_THAT(shown, ElementsAre(47, 99));
  for (const Duration time : {3980ms, 99'000ms}) {  // within the last frame, and after it
    playback.open({.input = counting_clip(), .paused = true, .time = time});
    EXPECT_EQ(settled(), 99);
  }
  const auto says_so = HasSubstr("beyond the end, so it starts at the last frame, 99 at 0:03.960");
  EXPECT_THAT(notices, ElementsAre(says_so, says_so));
}

TEST_F(PlaybackTest, StepsAddUpAndStopAtTheEnds) {
  playback.open({counting_clip(), 21, true});
  settled();
  for (int i = 0; i < 3; ++i) {
    playback.step(-1);
  }
  EXPECT_EQ(settled(), 18);
  playback.seek(std::numeric_limits<FrameNumber>::max());
  EXPECT_EQ(settled(), 99);
  playback.step(1);
  EXPECT_EQ(settled(), 99);
  playback.seek(0);
  playback.step(-1);
  EXPECT_EQ(settled(), 0);
}

TEST_F(PlaybackTest, TheNewestSeekWins) {
  playback.open({counting_clip(), 0, true});
  settled();
  for (const FrameNumber target : {90, 10, 55, 0, 73}) {
    playback.seek(target);
    playback.advance();
  }
  EXPECT_EQ(settled(), 73);
}

TEST_F(PlaybackTest, PlaysNoFasterThanItsTimestampsAndLoops) {
  const auto clip = counting_clip();
  const auto started = Clock::now();
  playback.open({clip, 90});
  run_until([this] { return !shown.empty() && shown.back() >= 5 && shown.back() < 90; });
  EXPECT_GE(Clock::now() - started, 15 * 40ms);
  EXPECT_EQ(frame_number_from_level(level), shown.back());
  // Every frame so far was either shown or counted as dropped.
  EXPECT_EQ(std::ssize(shown) + playback.status().dropped, 10 + shown.back() + 1);
}

Frame slowly(const Frame& frame) {
  std::this_thread::sleep_for(100ms);
  return frame;
}

TEST_F(PlaybackTest, DropsAndCountsFramesWhenRenderingIsTooSlow) {
  playback.configure({&faulty_strategy<slowly>()});
  playback.open({counting_clip()});
  run_until([this] { return shown.size() == 9; });
  EXPECT_GT(playback.status().dropped, 0);
  EXPECT_EQ(std::ssize(shown) + playback.status().dropped, shown.back() + 1);
}

TEST_F(PlaybackTest, RedrawsThePausedFrameWhenSettingsChange) {
  playback.open({counting_clip(), 30, true});
  settled();
  const int plain = level;
  playback.configure({find_strategy("cpu-pbo"), {Filter::parse("invert")}});
  settled();
  EXPECT_EQ(level, 255 - plain);
  EXPECT_THAT(shown, ElementsAre(30, 30));
}

TEST_F(PlaybackTest, HasNoWorkWhilePaused) {
  playback.open({counting_clip(), 0, true});
  settled();
  pipeline.finish();
  EXPECT_EQ(playback.advance(), never);
}

TEST_F(PlaybackTest, KeepsTheFileItHasWhenAnotherDoesNotOpen) {
  playback.open({counting_clip(), 12, true});
  settled();
  playback.open({scratch_folder() / "absent.mp4"});
  EXPECT_EQ(settled(), 12);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("absent.mp4: no such file")));
  playback.step(1);
  EXPECT_EQ(settled(), 13);
}

TEST_F(PlaybackTest, KeepsTheFileItHasWhenAnotherIsTooLargeToShow) {
  playback.open({counting_clip(), 12, true});
  settled();
  playback.open({make_clip("wide.png", test_source(70'000, 2, 1))});
  EXPECT_EQ(settled(), 12);
  EXPECT_EQ(playback.status().source.info->input.path, counting_clip());
  EXPECT_THAT(notices, ElementsAre(HasSubstr("wide.png: a 70000x2 picture is beyond")));
}

TEST_F(PlaybackTest, KeepsTheNumbersWhenAFrameTurnsOutNotToDecode) {
  playback.choose_decoder(DecoderChoice::software);
  playback.open({damaged_clip(4), 50, true});
  EXPECT_EQ(settled(), 50);
  playback.seek(10);
  EXPECT_EQ(settled(), 9);
  EXPECT_EQ(playback.status().frame.value_or(FrameMetadata{}).coding.integrity, Integrity::lost);
  playback.seek(51);
  EXPECT_EQ(settled(), 51);
}

TEST_F(PlaybackTest, TriesAgainWhenPlayedAfterDecodingFailed) {
  // The clip's edit list hides the keyframe, so looping has to reopen the file.
  const auto clip =
      make_clip("vanishing.mp4", "-ss 3.7 -i " + quoted(counting_clip()) + " -c copy");
  playback.open({clip, 0, true});
  settled();
  std::filesystem::rename(clip, scratch_folder() / "hidden");
  playback.set_playing(true);
  run_until([this] { return !playback.status().is_playing; });
  EXPECT_THAT(notices, ElementsAre(HasSubstr("vanishing.mp4: no such file")));
  EXPECT_EQ(frame_number_from_level(level), 99);

  std::filesystem::rename(scratch_folder() / "hidden", clip);
  playback.set_speed(Pace::unpaced);  // so that a busy machine drops no frame
  playback.set_playing(true);
  run_until([this] { return shown.back() == 1; });
}

TEST_F(PlaybackTest, ChangesDecoderAtTheSameFrame) {
  playback.open({counting_clip(), 64, true});
  settled();
  playback.choose_decoder(DecoderChoice::software);
  EXPECT_EQ(settled(), 64);
  EXPECT_EQ(playback.status().source.decoder,
            (DecoderReport{false, "software decoding was chosen"}));
  EXPECT_FALSE(playback.status().is_playing);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(PlaybackTest, ChangesDeviceAtTheSameFrameAndTriesTheStrategyAfresh) {
  const Strategy* wanted = find_strategy("opencl-pinned");
  skip_if_refused(wanted->id, pipeline.prober().refusal_of(*wanted));
  if (IsSkipped()) {
    return;
  }
  playback.configure({wanted});
  playback.open({counting_clip(), 64, true});
  settled();

  playback.choose_devices({.opencl = 99});
  EXPECT_EQ(settled(), 64);
  EXPECT_NE(pipeline.strategy(), wanted);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("there is no device opencl:99")));

  playback.choose_devices({.opencl = 0});
  settled();
  playback.step(1);
  EXPECT_EQ(settled(), 65);
  EXPECT_EQ(playback.status().frame.value_or(FrameMetadata{}).strategy, wanted);
}

TEST_F(PlaybackTest, StopsAndSaysSoIfTheFileIsGoneWhenTheDeviceChanges) {
  const auto clip = scratch_folder() / "going.mp4";
  std::filesystem::copy_file(counting_clip(), clip);
  playback.open({clip});
  settled();
  std::filesystem::remove(clip);
  playback.choose_devices({.opencl = 0});
  settled();
  EXPECT_FALSE(playback.status().is_playing);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("going.mp4: no such file")));
}

TEST_F(PlaybackTest, ShowsTheLastOverlappedFrameOnPausing) {
  const Strategy* wanted = find_strategy("opencl-pinned");
  skip_if_refused(wanted->id, pipeline.prober().refusal_of(*wanted));
  if (IsSkipped()) {
    return;
  }
  // On a CPU this chain is slower than the clip's frame rate, so the next frame is always due.
  playback.configure({wanted, FilterChain(12, Filter::parse("gaussian:size=63"))});
  playback.open({counting_clip()});
  run_until([this] { return shown.size() == 8; });
  playback.set_playing(false);
  const int paused_at = settled();
  EXPECT_EQ(paused_at, shown.back());
  EXPECT_TRUE(std::ranges::is_sorted(shown));
  playback.step(1);
  EXPECT_EQ(settled(), paused_at + 1);
}

TEST_F(PlaybackTest, SaysWhenNvdecWasWantedAndDoesNotRun) {
  playback.choose_decoder(DecoderChoice::nvdec);
  playback.open({make_clip("ffv1.mkv", test_source(64, 48, 3) + "-c:v ffv1"), 0, true});
  settled();
  EXPECT_THAT(notices, ElementsAre(HasSubstr("Decoding in software: ")));
}

TEST_F(PlaybackTest, SuppliesThePreviousFrameToATemporalFilter) {
  // Each of the counting clip's frames is 2.3 levels lighter than the one before.
  const auto one_frame_apart = testing::AnyOf(2, 3);
  playback.limit_cache(0);
  playback.open({counting_clip(), 40, true});
  settled();

  playback.configure({find_strategy("cpu-upload"), {Filter::parse("difference:gain=1")}});
  settled();
  EXPECT_THAT(level, one_frame_apart);
  for (const int step : {1, -2, -19}) {
    playback.step(step);
    settled();
    EXPECT_THAT(level, one_frame_apart) << shown.back();
  }
  playback.open({counting_clip(), 1, true});
  settled();
  EXPECT_THAT(level, one_frame_apart);

  playback.set_speed(Pace::unpaced);
  playback.set_backward(true);
  playback.set_playing(true);
  for (const FrameNumber number : {0, 99, 98}) {
    run_until([&] { return shown.back() == number; });
    EXPECT_TRUE(number == 0 ? level == 0 : testing::Value(level, one_frame_apart)) << number;
  }
  EXPECT_THAT(shown, ElementsAre(40, 40, 41, 39, 20, 1, 0, 99, 98)) << "none drawn without it";
}

TEST_F(PlaybackTest, ShowsBothFieldsWhilePlayingAndTheFirstWhenPaused) {
  playback.open({counting_clip(), 97, true});
  settled();
  playback.configure({.strategy = find_strategy("cpu-upload"), .deinterlace = Deinterlace::field});
  EXPECT_EQ(settled(), 97);
  EXPECT_EQ(metadata.deinterlace, Deinterlace::field);

  const auto play = [this](std::size_t count) {
    std::vector<double> pictures;
    std::size_t seen = shown.size();
    run_until([&] {
      if (shown.size() > seen) {
        seen = shown.size();
        pictures.push_back(static_cast<double>(shown.back()) +
                           (metadata.is_second_field ? 0.5 : 0));
      }
      return pictures.size() == count;
    });
    return pictures;
  };
  playback.set_speed(Pace::unpaced);
  playback.set_playing(true);
  EXPECT_THAT(play(7), ElementsAre(97.5, 98, 98.5, 99, 99.5, 0, 0.5));
  playback.set_playing(false);
  EXPECT_THAT(play(1), ElementsAre(0));
  playback.set_backward(true);
  playback.set_playing(true);
  EXPECT_THAT(play(4), ElementsAre(99.5, 99, 98.5, 98));
}

Frame failing_at_frame_3(const Frame& frame) {
  if (frame.presentation.number == 3) {
    throw Error("the device is lost");
  }
  return frame;
}

TEST_F(PlaybackTest, AnotherStrategyTakesOverAtTheSameFrameAndSaysSo) {
  playback.choose_decoder(DecoderChoice::software);
  playback.configure({&faulty_strategy<failing_at_frame_3>()});
  playback.open({counting_clip(), 2, true});
  settled();
  playback.step(1);
  EXPECT_EQ(settled(), 3);
  EXPECT_NE(pipeline.strategy()->id, "faulty");
  EXPECT_THAT(notices, ElementsAre(HasSubstr("faulty failed: the device is lost. Using ")));
  EXPECT_EQ(playback.status().failures.at(0).strategy->id, "faulty");
}

TEST_F(PlaybackTest, SoftwareTakesOverWhenAnNvdecFrameIsLost) {
  if (!nvdec_or_skip(pipeline.backends()).nvdec) {
    return;
  }
  playback.configure({&faulty_strategy<losing_the_device_once<3>>()});
  playback.open({counting_clip(), 2, true});
  settled();
  playback.step(1);
  EXPECT_EQ(settled(), 3);
  EXPECT_EQ(pipeline.strategy()->id, "faulty");
  EXPECT_EQ(playback.status().source.decoder, (DecoderReport{false, "the device is lost"}));
  EXPECT_THAT(notices, ElementsAre(HasSubstr("Decoding in software instead")));
}

}  // namespace
}  // namespace blitlens::test
