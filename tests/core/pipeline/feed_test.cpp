// Several decoders give the frames that one reader does, in the same order and with the right ones
// before them.
#include "core/pipeline/feed.hpp"

#include <random>

#include <gmock/gmock.h>

#include "core/cuda/services.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

constexpr Course onwards{.is_hurried = true};
constexpr Course in_reverse{.is_backward = true, .is_hurried = true};

Course looking_back(Course course) {
  course.looks_back = true;
  return course;
}

Course looping(Course course, FrameRange loop) {
  course.loop = loop;
  return course;
}

std::filesystem::path small_clip(const std::string& name, const std::string& options) {
  return make_clip(name, test_source(176, 144, 100) + "-g 10 " + options);
}

std::filesystem::path closed_gop_clip() {
  return small_clip("relay.mp4", "-c:v libx264 -bf 3 -x264-params b-adapt=0:scenecut=0");
}

class Feeding : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t small_frame = (176 * 144 * 3 / 2) + 1024;

  void SetUp() override {
    if (GetParam()) {
      options_ = nvdec_or_skip(backends_);
    }
  }

  /// Paused at frame 0. The index is at hand unless the feed is to build it.
  void open(const Input& clip, std::size_t cache_bytes = default_cache_bytes,
            bool builds_index = false) {
    feed.reset();
    in_order_.clear();
    FrameReader reader(clip, options_);
    for (FrameNumber n = 0; const std::optional<Frame> frame = reader.read(n); ++n) {
      in_order_.push_back(look_of(*frame));
    }
    feed = std::make_unique<Feed>(clip, options_,
                                  Feed::Start{.course = {.wraps = false},
                                              .cache_bytes = cache_bytes,
                                              .builds_index = builds_index,
                                              .index = builds_index ? nullptr : index_of(clip),
                                              .decoders = 3},
                                  [] {});
    course_ = {};
    expect_next(0);
  }

  void seek(FrameNumber number) {
    feed->seek(number);
    expect_next(number);
  }

  /// Returns how many frames several decoders delivered meanwhile.
  std::int64_t play(const Course& course, int frames) {
    const std::int64_t before = feed->source().relay.decoded;
    feed->steer(course_ = course);
    for (int i = 0; i < frames && !HasFailure(); ++i) {
      expect_next(course.after(at_, std::ssize(in_order_)).value_or(-1));
    }
    return feed->source().relay.decoded - before;
  }

  static void wait_until(const std::function<bool()>& is_so) {
    for (const auto deadline = Clock::now() + std::chrono::seconds(30); !is_so();) {
      ASSERT_LT(Clock::now(), deadline);
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }

  void expect_next(FrameNumber number) {
    std::optional<Frame> taken;
    std::optional<std::string> failure;
    wait_until([&] { return (taken = feed->take()) || (failure = feed->take_failure()); });
    ASSERT_EQ(failure, std::nullopt);
    // The player holds several at once, and after seeks they do not share a previous one.
    const Frame& frame = held_.at(taken_++ % held_.size()) = taken.value_or(Frame{});
    ASSERT_EQ(frame.presentation.number, number);
    at_ = number;
    EXPECT_EQ(look_of(frame), in_order_.at(number)) << "frame " << number;
    if (course_.looks_back) {
      ASSERT_EQ(frame.previous != nullptr, number > 0) << "frame " << number;
      EXPECT_TRUE(number == 0 || look_of(*frame.previous) == in_order_.at(number - 1)) << number;
    }
    const CacheReport cache = feed->source().cache;
    EXPECT_LE(cache.bytes, cache.limit);
  }

  std::unique_ptr<Feed> feed;

 private:
  /// The pixels' hash, and the time.
  using Look = std::pair<std::size_t, Duration>;

  Look look_of(const Frame& frame) {
    Recorder unused;
    const std::vector<std::uint8_t> samples = samples_of(
        frame.memory() == Memory::cuda ? cuda::download(backends_, frame, unused) : frame);
    const std::string_view bytes(reinterpret_cast<const char*>(samples.data()), samples.size());
    return {std::hash<std::string_view>{}(bytes), frame.presentation.time};
  }

  Backends backends_;
  DecoderOptions options_;
  std::vector<Look> in_order_;
  Course course_;
  FrameNumber at_ = 0;
  std::array<Frame, 4> held_;
  std::size_t taken_ = 0;
};

TEST_P(Feeding, GoesRoundBothEndsAndRoundALoop) {
  open(closed_gop_clip(), 30 * small_frame);
  EXPECT_GT(play(onwards, 230), 200);
  EXPECT_EQ(feed->source().relay.decoders, 3);
  EXPECT_GT(play(in_reverse, 150), 100);
  EXPECT_GT(play(looking_back(looping(onwards, {20, 84})), 140), 100);
  EXPECT_GT(play(looking_back(looping(in_reverse, {20, 84})), 140), 100);
  EXPECT_GT(play(looking_back(onwards), 110), 50);
  EXPECT_EQ(feed->source().relay_failure, "");

  EXPECT_EQ(play({}, 30), 0) << "at real time";
  EXPECT_EQ(feed->source().relay.decoders, 1);
}

TEST_P(Feeding, SharesAtOnceIfToldToThoughOneKeepsAhead) {
  open(closed_gop_clip(), 30 * small_frame);
  play(onwards, 0);
  for (FrameNumber next = 1; next < 5; ++next) {
    wait_until([&] { return feed->has(next + 2); });
    expect_next(next);
  }
  EXPECT_GT(feed->source().relay.decoded, 0);
}

TEST_P(Feeding, FollowsSeeksTurnsAndBudgetsInMidFlight) {
  open(closed_gop_clip());
  std::mt19937 random(1);
  std::int64_t relayed = 0;
  for (int turn = 0; turn < 24; ++turn) {
    feed->limit_cache(small_frame * (12 + (random() % 30)));
    const Course course = random() % 2 == 0 ? onwards : in_reverse;
    relayed += play(random() % 2 == 0 ? course : looking_back(course), 14);
    if (random() % 2 == 0) {
      seek(static_cast<FrameNumber>(random() % 100));
    }
  }
  EXPECT_GT(relayed, 100);
}

TEST_P(Feeding, SplitsEveryKindOfStream) {
  const std::string uneven = R"(-vf "setpts='if(lt(N,50),N,50+(N-50)*3)/25/TB'" -fps_mode vfr)";
  for (const auto& clip : {open_gop_clip(), resizing_clip(), small_clip("relay-vfr.mkv", uneven),
                           small_clip("relay.ts", "-c:v mpeg2video -bf 2"),
                           small_clip("relay-hevc.mp4", "-c:v libx265 -preset ultrafast")}) {
    SCOPED_TRACE(clip);
    open(clip, 75 * small_frame);
    EXPECT_GT(play(onwards, 105), 50);
    feed->limit_cache(24 * small_frame);
    EXPECT_GT(play(looking_back(in_reverse), 45), 0);
    EXPECT_EQ(feed->source().relay_failure, "");
  }
}

TEST_P(Feeding, KeepsToOneDecoderWithOneGopOrNoRoom) {
  open(small_clip("relay-one-gop.mp4", "-g 500 -x264-params scenecut=0"));
  EXPECT_EQ(play(onwards, 110), 0);
  for (const std::size_t cache_bytes : {std::size_t{0}, 3 * small_frame}) {
    open(closed_gop_clip(), cache_bytes);
    EXPECT_EQ(play(onwards, 30) + play(in_reverse, 15), 0);
  }
}

TEST_P(Feeding, GivesTheFrameBeforeWithNoCache) {
  open(closed_gop_clip(), 0);
  play(looking_back({}), 25);
  play(looking_back({.is_backward = true}), 30);
  for (const FrameNumber number : {50, 51, 49, 0, 99, 10, 70, 30, 31, 60, 60}) {
    seek(number);
  }
}

TEST_P(Feeding, StartsAloneUntilThereIsAnIndex) {
  open(closed_gop_clip(), 30 * small_frame, true);
  play(onwards, 20);
  wait_until([this] { return feed->source().index != nullptr; });
  EXPECT_GT(play(onwards, 100), 50);
}

TEST_P(Feeding, GoesOnAloneAndSaysSoIfAFurtherDecoderFails) {
  const auto clip = scratch_folder() / "relay-going.mp4";
  std::filesystem::copy_file(closed_gop_clip(), clip);
  open(clip);
  std::filesystem::remove(clip);  // the first has it open
  play(onwards, 90);
  EXPECT_THAT(feed->source().relay_failure, HasSubstr("relay-going.mp4: no such file"));
  EXPECT_EQ(feed->source().relay.decoders, 1);
}

TEST_P(Feeding, GoesOnAloneIfKeyframesAreFalse) {
  open(small_clip("relay-refresh.mp4", "-c:v libx264 -x264-params intra-refresh=1"));
  play(onwards, 110);
  EXPECT_THAT(feed->source().relay_failure, HasSubstr("cannot start at every keyframe"));
}

TEST_P(Feeding, ShowsNoMisnumberedFrameFromBeyondDamage) {
  open(damaged_clip(4));
  play(onwards, 60);
  EXPECT_EQ(feed->source().damage.near, 10);
}

INSTANTIATE_TEST_SUITE_P(With, Feeding, testing::Bool(),
                         [](const auto& each) { return each.param ? "nvdec" : "software"; });

TEST(JumpToll, IsTooHighOnlyWhereJumpsCostWhatTheOthersGain) {
  using namespace std::chrono_literals;
  // Seven decoders on legs that took a lone one 100 ms.
  const auto is_too_high = [](const std::vector<Jump>& jumps) {
    JumpToll toll;
    toll.add_lone_frame(2ms);
    for (const Jump& jump : jumps) {
      toll.add(jump, 7);
    }
    return toll.is_too_high();
  };
  const Jump quick{50, 110ms, 6ms};
  const Jump slow{50, 110ms, 690ms};
  const Jump held_up_by_the_others{50, 600ms, 200ms};
  const Jump after_a_harder_leg{50, 800ms, 40ms};
  EXPECT_FALSE(is_too_high({quick, quick, quick}));
  EXPECT_FALSE(is_too_high({slow, quick, slow}));
  EXPECT_FALSE(is_too_high({slow, slow}));
  EXPECT_FALSE(is_too_high(std::vector(3, after_a_harder_leg)));
  EXPECT_TRUE(is_too_high(std::vector(3, slow)));
  EXPECT_TRUE(is_too_high(std::vector(3, held_up_by_the_others)));
}

}  // namespace
}  // namespace blitlens::test
