// Plays two videos whose pixels encode their frame numbers, and checks every pair that is shown.
#include <filesystem>
#include <limits>
#include <utility>

#include <gmock/gmock.h>

#include "core/base/device_call.hpp"
#include "tests/support/counting_pipe.hpp"
#include "tests/support/faulty_strategy.hpp"
#include "tests/support/playback_test.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int no_partner = -100;

/// Like the counting clip, but smaller.
std::filesystem::path numbered_clip(int frames, int rate = 25, const char* size = "160x128") {
  return make_clip(fmt::format("numbered-{}-{}-{}.mp4", frames, rate, size),
                   fmt::format("-f lavfi -i color=s=16x16:r={},geq=lum=30+2*N:cb=128:cr=128 -s {} "
                               "-frames:v {} -c:v libx264 -qp 1 -bf 2 -g 7 -pix_fmt yuv420p",
                               rate, size, frames));
}

/// Whether `failing_once_at_a_partner` has failed.
bool& has_failed_at_a_partner() {
  static bool has_failed = false;
  return has_failed;
}

Frame failing_once_at_a_partner(const Frame& frame) {
  if (!frame.is_paired && frame.presentation.number == 14 && !has_failed_at_a_partner()) {
    has_failed_at_a_partner() = true;
    throw CudaError("the device is lost");
  }
  return frame;
}

class PairedPlayback : public PlaybackTest {
 protected:
  using Pair = std::pair<int, int>;

  /// The numbers that the two textures' pixels encode.
  Pair on_screen() {
    Pair pair{frame_number_from_level(level), no_partner};
    pipeline.swapchain().show([&](const Swapchain::Shown& showing) {
      if (const std::optional<ReferenceMetadata>& reference = showing.metadata.reference) {
        pair.second = frame_number_from_level(showing.original.read({0, 0, {1, 1}}).at(0, 0)[0]);
        EXPECT_TRUE(is_still || reference->presentation.number == pair.second);
      }
    });
    return pair;
  }
  Pair settled_pair() {
    settled();
    return on_screen();
  }
  Pair at(FrameNumber number) {
    playback.seek(number);
    return settled_pair();
  }

  void open(const std::filesystem::path& second, FrameNumber offset, FrameNumber frame = 0) {
    playback.open(
        {.input = a, .frame = frame, .paused = true, .second = SecondVideo{second, offset}});
    run_until([&] {
      const PlaybackStatus status = playback.status();
      return !status.is_opening && status.source.index &&
             (!status.second || status.second->source.index);
    });
    settled();
  }

  /// Plays until `count` more frames have been shown, and checks the partner of each.
  void expect_playing(std::size_t count, const std::function<int(int)>& partner_of) {
    playback.set_speed(Pace::unpaced);
    playback.set_playing(true);
    const std::size_t end = shown.size() + count;
    run_until([&, seen = shown.size()]() mutable {
      if (seen < shown.size()) {
        seen = shown.size();
        const auto [own, partner] = on_screen();
        EXPECT_EQ(own, shown.back());
        EXPECT_EQ(partner, partner_of(own)) << "for frame " << own;
      }
      return shown.size() >= end;
    });
  }
  /// Frame n goes with n + offset, in a video of `count` frames.
  static std::function<int(int)> shifted(int offset, int count) {
    return [=](int own) {
      return own + offset >= 0 && own + offset < count ? own + offset : no_partner;
    };
  }

  const std::filesystem::path a = numbered_clip(40);
  const std::filesystem::path b = numbered_clip(30, 25, "192x144");
  bool is_still = false;
};

TEST_F(PairedPlayback, KeepsStepForwardsBackwardsAndInLoops) {
  open(b, -4);
  expect_playing(50, shifted(-4, 30));
  playback.set_backward(true);
  expect_playing(50, shifted(-4, 30));
  playback.set_loop(FrameRange{2, 9});
  expect_playing(20, shifted(-4, 30));
  playback.set_backward(false);
  expect_playing(20, shifted(-4, 30));
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(PairedPlayback, SeeksStepsAndNudgesWithAndWithoutACache) {
  for (const CacheSize cache : {CacheSize(), CacheSize(0)}) {
    playback.limit_cache(cache);
    open(b, 3, 10);
    EXPECT_EQ(on_screen(), Pair(10, 13));
    EXPECT_EQ(at(26), Pair(26, 29));
    playback.step(1);
    EXPECT_EQ(settled_pair(), Pair(27, no_partner));
    EXPECT_TRUE(metadata.is_paired);
    playback.step(-1);
    playback.step(-1);
    EXPECT_EQ(settled_pair(), Pair(25, 28));

    for (const auto& [offset, partner] : {Pair(2, 27), Pair(-25, 0), Pair(-26, no_partner)}) {
      playback.set_offset(offset);
      EXPECT_EQ(settled_pair(), Pair(25, partner));
      EXPECT_EQ(playback.status().second.value_or(SecondVideoStatus{}).video.offset, offset);
    }
    playback.set_offset(std::numeric_limits<FrameNumber>::max());
    EXPECT_EQ(settled_pair(), Pair(25, no_partner));
    playback.set_offset(0);
    EXPECT_EQ(at(1), Pair(1, 1));
    expect_playing(5, shifted(0, 30));
    playback.set_offset(7);
    expect_playing(10, shifted(7, 30));
  }
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(PairedPlayback, PairsByTimeIfTheRatesDiffer) {
  open(numbered_clip(70, 50), 0);
  expect_playing(45, [](int own) { return own < 35 ? 2 * own : no_partner; });
  playback.set_backward(true);
  expect_playing(20, [](int own) { return own < 35 ? 2 * own : no_partner; });

  playback.open({.input = numbered_clip(70, 50), .second = SecondVideo{numbered_clip(10, 25)}});
  playback.set_playing(false);
  EXPECT_EQ(settled_pair(), Pair(0, 0));
  std::vector<int> partners{0};
  for (int own = 1; own < 20; ++own) {
    partners.push_back(at(own).second);
    EXPECT_NEAR(partners.back(), own / 2.0, 0.5);
  }
  playback.set_loop(FrameRange{0, 19});
  expect_playing(30, [&](int own) { return partners.at(own); });
}

TEST_F(PairedPlayback, TakesAStillOnEitherSide) {
  const std::filesystem::path still =
      make_clip("numbered-still.png", "-i " + quoted(a) + " -vf trim=start_frame=17 -frames:v 1");
  is_still = true;
  open(still, 0, 30);
  EXPECT_EQ(on_screen(), Pair(30, 17));
  expect_playing(15, [](int) { return 17; });

  playback.open({.input = still, .second = SecondVideo{b, 5}});
  EXPECT_EQ(settled_pair(), Pair(17, 5));
  playback.set_offset(6);
  EXPECT_EQ(settled_pair(), Pair(17, 6));
}

TEST_F(PairedPlayback, AddsReplacesAndRemovesTheSecondVideoInPlace) {
  constexpr std::size_t budget = 400'000;
  playback.limit_cache(budget);
  playback.open({a, 12, true});
  EXPECT_EQ(settled_pair(), Pair(12, no_partner));
  playback.compare_with(SecondVideo{b, 1});
  EXPECT_EQ(settled_pair(), Pair(12, 13));
  EXPECT_FALSE(playback.status().is_playing);

  expect_playing(25, shifted(1, 30));
  playback.set_playing(false);
  const PlaybackStatus status = playback.status();
  const CacheReport of_b = status.second.value_or(SecondVideoStatus{}).source.cache;
  EXPECT_EQ(status.source.cache.limit, budget);
  EXPECT_LE(status.source.cache.bytes, budget);
  EXPECT_GT(of_b.limit, budget / 2) << "its frames are the larger";
  EXPECT_GT(of_b.bytes, 0);

  at(20);
  playback.compare_with(SecondVideo{a, -2});
  EXPECT_EQ(settled_pair(), Pair(20, 18));
  playback.compare_with(std::nullopt);
  EXPECT_EQ(settled_pair(), Pair(20, no_partner));
  EXPECT_FALSE(metadata.is_paired);
  EXPECT_FALSE(playback.status().second.has_value());
  EXPECT_EQ(playback.status().source.cache.limit, budget);

  playback.compare_with(SecondVideo{b});
  playback.open({a, 3, true});
  EXPECT_EQ(settled_pair(), Pair(3, no_partner));
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(PairedPlayback, GoesOnAloneIfTheSecondVideoFails) {
  const auto expect_alone = [&](const char* name) {
    EXPECT_THAT(std::exchange(notices, {}),
                ElementsAre(AllOf(HasSubstr("The comparison has stopped"), HasSubstr(name))));
    EXPECT_FALSE(playback.status().second.has_value());
    EXPECT_FALSE(metadata.is_paired);
    expect_playing(3, [](int) { return no_partner; });
    playback.set_playing(false);
  };
  open(scratch_folder() / "absent.mp4", 0, 5);
  EXPECT_EQ(on_screen(), Pair(5, no_partner));
  expect_alone("absent.mp4");

  playback.compare_with(SecondVideo{scratch_folder() / "missing.mp4"});
  settled();
  expect_alone("missing.mp4");

  const std::filesystem::path doomed = scratch_folder() / "doomed.y4m";
  std::filesystem::copy_file(make_clip("numbered.y4m", "-i " + quoted(b)), doomed,
                             std::filesystem::copy_options::overwrite_existing);
  playback.limit_cache(0);
  open(doomed, 0);
  EXPECT_EQ(on_screen(), Pair(0, 0));
  std::filesystem::resize_file(doomed, 100);
  EXPECT_EQ(at(25), Pair(25, no_partner));
  expect_alone("doomed.y4m");
}

TEST_F(PairedPlayback, RefusesAPipeOnEitherSideAndReadsNothingFromIt) {
  CountingPipe pipe("compared.fifo");
  pipe.write_frames(18);
  open(pipe.path(), 0, 2);
  EXPECT_EQ(on_screen(), Pair(2, no_partner));
  EXPECT_THAT(std::exchange(notices, {}), ElementsAre(HasSubstr("is a pipe")));

  playback.open({.input = pipe.path(), .paused = true, .second = SecondVideo{b}});
  pipe.close();
  EXPECT_EQ(settled_pair(), Pair(0, no_partner));
  playback.compare_with(SecondVideo{b});
  EXPECT_THAT(notices, ElementsAre(HasSubstr("is live"), HasSubstr("is live")));
  EXPECT_FALSE(playback.status().second.has_value());
}

TEST_F(PairedPlayback, KeepsThePairThroughANewDecoderAFailureAndANewDevice) {
  open(b, 2, 9);
  playback.choose_decoder(DecoderChoice::software);
  playback.set_offset(3);
  EXPECT_EQ(settled_pair(), Pair(9, 12));

  has_failed_at_a_partner() = false;
  playback.configure({&faulty_strategy<failing_once_at_a_partner>()});
  expect_playing(10, shifted(3, 30));
  EXPECT_TRUE(has_failed_at_a_partner());
  playback.choose_devices({.opencl = 99});
  expect_playing(5, shifted(3, 30));
  EXPECT_TRUE(playback.status().second.has_value());
}

TEST_F(PairedPlayback, GivesATemporalFilterEachVideosOwnPreviousFrame) {
  open(numbered_clip(70, 50), 0, 8);
  playback.configure({find_strategy("cpu-upload"), {Filter::parse("difference:gain=1")}});
  for (const FrameNumber number : {8, 9, 10, 4}) {
    playback.seek(number);
    playback.advance();
    settled();
    pipeline.swapchain().show([&](const Swapchain::Shown& showing) {
      // Frames are two levels of luma apart.
      EXPECT_THAT(level, testing::AnyOf(2, 3)) << number;
      EXPECT_THAT(showing.original.read().at(0, 0)[0], testing::AnyOf(2, 3)) << number;
    });
  }
}

TEST_F(PairedPlayback, NamesASecondVideoThatIsDecodedInSoftwareOnlyIfNvdecWasAskedFor) {
  const auto odd = odd_sized_clip();
  const auto about_b = HasSubstr(odd.string());
  for (const DecoderChoice choice : {DecoderChoice::automatic, DecoderChoice::software}) {
    playback.choose_decoder(choice);
    open(odd, 0, 2);
    EXPECT_THAT(notices, testing::Not(testing::Contains(about_b)));
  }
  playback.open({.input = a, .paused = true});
  playback.choose_decoder(DecoderChoice::nvdec);
  open(odd, 0, 2);
  playback.seek(4);
  settled();
  std::erase_if(notices, testing::Matches(testing::Not(about_b)));
  EXPECT_THAT(notices,
              ElementsAre(fmt::format("Decoding {} in software: NVDEC is not used for odd sizes.",
                                      odd.string())));
}

class PairedNvdecPlayback : public PairedPlayback {
 protected:
  void SetUp() override { nvdec_or_skip(pipeline.backends()); }
};

TEST_F(PairedNvdecPlayback, StaysOnTheDeviceWithinTheDecodersSurfaces) {
  playback.choose_decoder(DecoderChoice::nvdec);
  playback.limit_cache(0);
  open(b, -4);
  expect_playing(90, shifted(-4, 30));
  playback.limit_cache(std::nullopt);
  playback.set_backward(true);
  expect_playing(50, shifted(-4, 30));
  playback.set_playing(false);
  EXPECT_EQ(at(20), Pair(20, 16));
  EXPECT_EQ(metadata.memory, Memory::cuda);
  EXPECT_EQ(metadata.reference.value_or(ReferenceMetadata{}).memory, Memory::cuda);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(PairedNvdecPlayback, ChoosingSoftwareGivesNoNotice) {
  open(b, 0);
  playback.choose_decoder(DecoderChoice::software);
  EXPECT_EQ(at(20), Pair(20, 20));
  run_until([&] { return metadata.memory != Memory::cuda; });
  EXPECT_NE(metadata.reference.value_or(ReferenceMetadata{.memory = Memory::cuda}).memory,
            Memory::cuda);
  EXPECT_THAT(notices, IsEmpty());
}

}  // namespace
}  // namespace blitlens::test
