// Tests playback direction, speed, looping and the cache, with the default decoder.
#include <numeric>

#include <gmock/gmock.h>

#include "tests/support/playback_test.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Transport : public PlaybackTest {
 protected:
  /// Plays `count` frames unpaced, so that none is dropped. Returns the frame numbers that their
  /// pictures encode.
  std::vector<int> play(std::size_t count) {
    playback.set_speed(Pace::unpaced);
    playback.set_playing(true);
    std::vector<int> numbers;
    const std::size_t before = shown.size();
    run_until([&] {
      if (shown.size() > before + numbers.size()) {
        numbers.push_back(frame_number_from_level(level));
      }
      return numbers.size() == count;
    });
    playback.set_playing(false);
    return numbers;
  }

  void open_indexed(const Input& input, FrameNumber frame) {
    playback.open({input, frame, true});
    settled();
    run_until([this] { return playback.status().source.index != nullptr; });
  }

  static constexpr std::size_t frame_bytes = 320 * 240 * 3 / 2;
};

TEST_F(Transport, PlaysEveryFrameToTheLast) {
  open_indexed(open_gop_clip(), 0);
  play(100);
  std::vector<FrameNumber> all(101);
  std::iota(all.begin(), all.end() - 1, 0);
  EXPECT_EQ(shown, all);
}

TEST_F(Transport, EndsOnTheLastFrameThatDecodesWhateverTheHeaderSays) {
  const auto cut = make_clip("cut-count.mp4", "-ss 0.5 -i " + quoted(counting_clip()) + " -c copy");
  playback.open({cut, 0, true});
  settled();
  playback.seek(beyond_any_end);
  EXPECT_EQ(settled(), 99);
  EXPECT_EQ(shown.back(), frames_by_ffmpeg(cut) - 1);
  EXPECT_GT(playback.status().source.info->estimated_frames, shown.back() + 1);
}

TEST_F(Transport, PlaysBackwardsRoundTheStartWithAnyCache) {
  for (const std::size_t cache_bytes : {default_cache_bytes, 12 * frame_bytes, std::size_t{0}}) {
    playback.limit_cache(cache_bytes);
    open_indexed(counting_clip(), 22);
    playback.set_backward(true);
    std::vector<int> expected(25);
    std::ranges::generate(expected, [n = 122]() mutable { return --n % 100; });
    EXPECT_EQ(play(25), expected) << cache_bytes;
    EXPECT_LE(playback.status().source.cache.bytes, cache_bytes);
  }
}

TEST_F(Transport, LoopsBetweenItsMarksUntilAnotherFileOpens) {
  open_indexed(counting_clip(), 38);
  playback.loop_from_here();
  playback.step(3);
  playback.loop_to_here();
  EXPECT_EQ(settled(), 41);
  EXPECT_THAT(play(6), ElementsAre(38, 39, 40, 41, 38, 39));

  playback.choose_decoder(DecoderChoice::software);
  settled();
  EXPECT_EQ(playback.status().loop, (FrameRange{38, 41}));
  open_indexed(counting_clip(), 41);
  EXPECT_THAT(play(2), ElementsAre(42, 43));
}

TEST_F(Transport, PlaysNoFasterThanItsSpeed) {
  open_indexed(counting_clip(), 0);
  playback.set_speed(0.25);
  const auto started = Clock::now();
  playback.set_playing(true);
  run_until([this] { return shown.back() >= 3; });
  EXPECT_GE(Clock::now() - started, 3 * std::chrono::milliseconds(160));
}

TEST_F(Transport, StepsBackFromTheCacheInOneTurn) {
  open_indexed(counting_clip(), 10);
  play(35);
  for (int expected = 44; expected >= 10; --expected) {
    playback.step(-1);
    run_until([] { return true; });
    ASSERT_EQ(frame_number_from_level(level), expected);
    EXPECT_TRUE(metadata.is_from_cache);
  }
}

TEST_F(Transport, GivesMemoryBackWhenTheCacheIsMadeSmaller) {
  open_indexed(counting_clip(), 0);
  play(60);
  EXPECT_GE(playback.status().source.cache.bytes, 60 * frame_bytes);
  playback.limit_cache(10 * frame_bytes);
  settled();
  EXPECT_LE(playback.status().source.cache.bytes, 10 * frame_bytes);
  playback.step(-1);
  EXPECT_EQ(settled(), 59);
  EXPECT_TRUE(metadata.is_from_cache);
}

TEST_F(Transport, PlaysAndStepsBackAcrossAChangeOfSize) {
  FrameReader reader(resizing_clip(), {});
  const auto expect_right_picture = [&] {
    EXPECT_TRUE(
        is_within(1, picture, reference::convert(reader.read(shown.back()).value_or(Frame{}))))
        << shown.back();
  };
  open_indexed(resizing_clip(), 17);
  for (int i = 0; i < 5; ++i) {
    play(1);
    expect_right_picture();
  }
  EXPECT_EQ(picture.size(), (Size{176, 144}));
  for (int i = 0; i < 8; ++i) {
    playback.step(-1);
    settled();
    expect_right_picture();
  }
  EXPECT_EQ(shown.back(), 14);
}

TEST_F(Transport, KeepsAStepMadeWhileTheDecoderChanges) {
  open_indexed(counting_clip(), 20);
  playback.choose_decoder(DecoderChoice::software);
  playback.step(2);
  EXPECT_EQ(settled(), 22);
}

TEST_F(Transport, NamesAnImageThatDoesNotDecodeAndGoesOnBeyondIt) {
  const auto row =
      make_clip("row%d.png", "-i " + quoted(counting_clip()) + " -frames:v 20 -start_number 0");
  ASSERT_EQ(run("truncate -s 0 row9.png").status, 0);
  open_indexed(row, 2);
  playback.seek(9);
  EXPECT_EQ(settled(), 2);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("frame 9 (row9.png) cannot be decoded")));
  EXPECT_THAT(play(2), ElementsAre(3, 4));
  playback.seek(10);
  EXPECT_EQ(settled(), 10);
}

TEST_F(Transport, FollowsAProbedPixelFromFrameToFrame) {
  playback.configure({find_strategy("cpu-upload"), {Filter::parse("invert")}});
  open_indexed(counting_clip(), 20);
  playback.probe(Point{5, 7});
  for (const int luma : {70, 72}) {
    settled();
    const PixelReading reading = playback.status().reading.value_or(PixelReading{});
    EXPECT_EQ(reading.codes.at(0).value, luma);
    EXPECT_EQ(reading.after[0], level);
    EXPECT_EQ(reading.before[0], 255 - level);
    playback.step(1);
  }
}

TEST_F(Transport, SaysWhenRawFramesDoNotFillTheFile) {
  Input input(make_clip("counting.yuv", "-i " + quoted(counting_clip())));
  input.raw = RawFormat{{320, 238}};
  open_indexed(input, 0);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("counting.yuv: 96000 bytes are left")));
}

}  // namespace
}  // namespace blitlens::test
