// Checks that parallel decoding delivers the same frames as a single FrameReader, in the same order
// and with the correct previous frames.
#include "core/source/file_source.hpp"

#include <future>
#include <random>

#include <gmock/gmock.h>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/not_nvdec.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/three_decoder_policy.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

constexpr PlaybackOrder onwards{.wants_max_throughput = true};
constexpr PlaybackOrder in_reverse{.is_backward = true, .wants_max_throughput = true};

PlaybackOrder with_previous(PlaybackOrder order) {
  order.neighbours.before = 1;
  return order;
}

PlaybackOrder looping(PlaybackOrder order, FrameRange loop) {
  order.loop = loop;
  return order;
}

std::filesystem::path small_clip(const std::string& name, const std::string& options) {
  return make_clip(name, test_source(176, 144, 100) + "-g 10 " + options);
}

std::filesystem::path closed_gop_clip() {
  return small_clip("parallel.mp4", "-c:v libx264 -bf 3 -x264-params b-adapt=0:scenecut=0");
}

class FileSourceTest : public testing::TestWithParam<bool> {
 protected:
  static constexpr std::size_t small_frame = (176 * 144 * 3 / 2) + 1024;

  void SetUp() override {
    if (GetParam()) {
      options_ = nvdec_or_skip(backends_);
    }
  }

  std::shared_ptr<const NvdecDevice> nvdec() const { return options_.nvdec; }

  /// Opens `clip` paused at frame 0. A complete index is supplied unless `builds_index` is set.
  void open(const Input& clip, CacheSize cache_bytes = default_cache_bytes,
            bool builds_index = false) {
    file_source.reset();
    in_order_.clear();
    FrameReader reader(clip, options_);
    for (FrameNumber n = 0; const std::optional<Frame> frame = reader.read(n); ++n) {
      in_order_.push_back(fingerprint_of(*frame));
    }
    file_source = std::make_unique<FileSource>(
        clip, options_,
        FileSource::Start{.order = {.wraps = false},
                          .cache_bytes = cache_bytes,
                          .builds_index = builds_index,
                          .index = builds_index ? nullptr : index_of(clip)},
        [] {}, std::make_unique<ThreeDecoderPolicy>(seeks_cost_too_much));
    order_ = {};
    expect_next(0);
  }

  void seek(FrameNumber number) {
    file_source->seek(number);
    expect_next(number);
  }

  /// Plays and checks `frames` frames. Returns how many were decoded in parallel meanwhile.
  std::int64_t play(const PlaybackOrder& order, int frames) {
    const std::int64_t before = file_source->source().parallel.decoded;
    file_source->set_order(order_ = order);
    for (int i = 0; i < frames && !HasFailure(); ++i) {
      expect_next(order.after(at_, std::ssize(in_order_)).value_or(-1));
    }
    return file_source->source().parallel.decoded - before;
  }

  static void wait_until(const std::function<bool()>& condition) {
    for (const auto deadline = Clock::now() + std::chrono::seconds(30); !condition();) {
      ASSERT_LT(Clock::now(), deadline);
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }

  void expect_next(FrameNumber number) {
    std::optional<Frame> taken;
    std::optional<std::string> failure;
    wait_until([&] {
      taken = file_source->take();
      if (!taken) {
        failure = file_source->take_failure();
      }
      return taken || failure;
    });
    ASSERT_EQ(failure, std::nullopt);
    // Hold several frames, as the player does. After seeks, each has its own previous frame too.
    const Frame& frame = held_.at(taken_++ % held_.size()) = taken.value_or(Frame{});
    ASSERT_EQ(frame.presentation.number, number);
    at_ = number;
    EXPECT_EQ(fingerprint_of(frame), in_order_.at(number)) << "frame " << number;
    if (order_.neighbours.before > 0) {
      ASSERT_EQ(frame.previous != nullptr, number > 0) << "frame " << number;
      EXPECT_TRUE(number == 0 || fingerprint_of(*frame.previous) == in_order_.at(number - 1))
          << number;
    }
    const CacheReport cache = file_source->source().cache;
    EXPECT_LE(cache.bytes, cache.limit);
  }

  std::unique_ptr<FileSource> file_source;
  bool seeks_cost_too_much = false;  ///< the answer of the policy that `open` creates

 private:
  /// A hash of a frame's pixels, and its presentation time.
  using Fingerprint = std::pair<std::size_t, Duration>;

  Fingerprint fingerprint_of(const Frame& frame) {
    const std::vector<std::uint8_t> samples = samples_on_host(frame, backends_);
    const std::string_view bytes(reinterpret_cast<const char*>(samples.data()), samples.size());
    return {std::hash<std::string_view>{}(bytes), frame.presentation.time};
  }

  Backends backends_;
  DecoderOptions options_;
  std::vector<Fingerprint> in_order_;
  PlaybackOrder order_;
  FrameNumber at_ = 0;
  std::array<Frame, 4> held_;
  std::size_t taken_ = 0;
};

TEST_P(FileSourceTest, WrapsAtBothEndsAndInALoop) {
  open(closed_gop_clip(), 30 * small_frame);
  EXPECT_GT(play(onwards, 230), 200);
  EXPECT_EQ(file_source->source().parallel.decoders, 3);
  EXPECT_GT(play(in_reverse, 150), 100);
  EXPECT_GT(play(with_previous(looping(onwards, {20, 84})), 140), 100);
  EXPECT_GT(play(with_previous(looping(in_reverse, {20, 84})), 140), 100);
  EXPECT_GT(play(with_previous(onwards), 110), 50);
  EXPECT_EQ(file_source->source().parallel_failure, "");

  EXPECT_EQ(play({}, 30), 0) << "at real time";
  EXPECT_EQ(file_source->source().parallel.decoders, 1);
}

TEST_P(FileSourceTest, StartsParallelDecodingWithoutStallsIfThePolicyAllows) {
  open(closed_gop_clip(), 30 * small_frame);
  play(onwards, 0);
  for (FrameNumber next = 1; next < 5; ++next) {
    wait_until([&] { return file_source->has(next + 2); });
    expect_next(next);
  }
  EXPECT_GT(file_source->source().parallel.decoded, 0);
}

TEST_P(FileSourceTest, FollowsSeeksReversalsAndCacheLimitsWhileDecoding) {
  open(closed_gop_clip());
  std::mt19937 random(1);
  std::int64_t in_parallel = 0;
  for (int turn = 0; turn < 24; ++turn) {
    file_source->limit_cache(small_frame * (12 + (random() % 30)));
    const PlaybackOrder order = random() % 2 == 0 ? onwards : in_reverse;
    in_parallel += play(random() % 2 == 0 ? order : with_previous(order), 14);
    if (random() % 2 == 0) {
      seek(static_cast<FrameNumber>(random() % 100));
    }
  }
  EXPECT_GT(in_parallel, 100);
}

TEST_P(FileSourceTest, SplitsEveryKindOfStream) {
  const std::string uneven = R"(-vf "setpts='if(lt(N,50),N,50+(N-50)*3)/25/TB'" -fps_mode vfr)";
  for (const auto& clip : {open_gop_clip(), resizing_clip(), small_clip("parallel-vfr.mkv", uneven),
                           small_clip("parallel.ts", "-c:v mpeg2video -bf 2"),
                           small_clip("parallel-hevc.mp4", "-c:v libx265 -preset ultrafast")}) {
    SCOPED_TRACE(clip);
    open(clip, 75 * small_frame);
    EXPECT_GT(play(onwards, 105), 50);
    file_source->limit_cache(24 * small_frame);
    EXPECT_GT(play(with_previous(in_reverse), 45), 0);
    EXPECT_EQ(file_source->source().parallel_failure, "");
  }
}

TEST_P(FileSourceTest, KeepsToOneDecoderWithOneGopOrNoRoom) {
  open(small_clip("parallel-one-gop.mp4", "-g 500 -x264-params scenecut=0"));
  EXPECT_EQ(play(onwards, 110), 0);
  for (const std::size_t cache_bytes : {std::size_t{0}, 3 * small_frame}) {
    open(closed_gop_clip(), cache_bytes);
    EXPECT_EQ(play(onwards, 30) + play(in_reverse, 15), 0);
  }
}

TEST_P(FileSourceTest, SuppliesThePreviousFrameWithNoCache) {
  open(closed_gop_clip(), 0);
  play(with_previous({}), 25);
  play(with_previous({.is_backward = true}), 30);
  for (const FrameNumber number : {50, 51, 49, 0, 99, 10, 70, 30, 31, 60, 60}) {
    seek(number);
  }
}

TEST_P(FileSourceTest, DecodesAheadBeyondTheCacheOnlyIfItsSizeIsAutomatic) {
  open(closed_gop_clip(), std::nullopt);
  file_source->set_order(onwards);
  expect_next(1);
  expect_next(2);
  wait_until([this] { return file_source->source().parallel.decoded >= 25; });
  const CacheReport cache = file_source->source().cache;
  EXPECT_EQ(cache.limit, default_cache_bytes);
  EXPECT_LT(cache.bytes, 15 * small_frame) << "the frames ahead have their own memory";

  file_source->limit_cache(0);
  EXPECT_EQ(play(onwards, 30), 0);
}

TEST_P(FileSourceTest, UsesOneDecoderUntilThereIsAnIndex) {
  open(closed_gop_clip(), 30 * small_frame, true);
  play(onwards, 20);
  wait_until([this] { return file_source->source().index != nullptr; });
  EXPECT_GT(play(onwards, 100), 50);
}

TEST_P(FileSourceTest, FallsBackToOneDecoderAndReportsItIfAnExtraDecoderFails) {
  const auto clip = scratch_folder() / "parallel-going.mp4";
  std::filesystem::copy_file(closed_gop_clip(), clip);
  open(clip);
  std::filesystem::remove(clip);  // only the first decoder has the file open
  play(onwards, 90);
  EXPECT_THAT(file_source->source().parallel_failure,
              HasSubstr("parallel-going.mp4: no such file"));
  EXPECT_EQ(file_source->source().parallel.decoders, 1);
}

TEST_P(FileSourceTest, FallsBackToOneDecoderIfKeyframesAreFalse) {
  open(small_clip("parallel-refresh.mp4", "-c:v libx264 -x264-params intra-refresh=1"));
  play(onwards, 110);
  EXPECT_THAT(file_source->source().parallel_failure, HasSubstr("cannot start at every keyframe"));
}

TEST_P(FileSourceTest, FallsBackToOneDecoderIfSeeksCostTooMuch) {
  seeks_cost_too_much = true;
  open(closed_gop_clip(), 30 * small_frame);
  EXPECT_GT(play(onwards, 230), 0);
  EXPECT_THAT(file_source->source().parallel_failure, HasSubstr("several are no faster"));
  EXPECT_EQ(file_source->source().parallel.decoders, 1);
}

TEST_P(FileSourceTest, ShowsNoMisnumberedFrameFromBeyondDamage) {
  open(damaged_clip(4));
  play(onwards, 60);
  EXPECT_EQ(file_source->source().damage.near, 10);
}

TEST_P(FileSourceTest, NeverReportsNvdecForAFileThatItRefuses) {
  const DecoderOptions options{.nvdec = GetParam() ? nvdec() : std::make_shared<NotNvdec>()};
  if (options.nvdec->reference() == nullptr) {
    GTEST_SKIP() << "this FFmpeg has no VAAPI to stand in for a device";
  }
  const auto clip = odd_sized_clip();
  std::promise<FileSource*> made;
  const std::shared_future<FileSource*> source = made.get_future();
  std::vector<DecoderReport> reports;
  std::promise<void> has_frame;
  // The seek makes the decoder give up its first job before it has decoded anything.
  const auto seek_away = [&](int /*decoder*/, const std::stop_token& /*stop*/) -> FrameReader* {
    source.get()->seek(4);
    return nullptr;
  };
  FileSource file(clip, options, {.order = {.wraps = false}, .reader_for = seek_away},
                  [&, is_done = false]() mutable {
                    if (is_done) {
                      return;
                    }
                    reports.push_back(source.get()->source().decoder);
                    is_done = source.get()->peek().has_value();
                    if (is_done) {
                      has_frame.set_value();
                    }
                  });
  made.set_value(&file);
  ASSERT_EQ(has_frame.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
  EXPECT_EQ(reports.front(), DecoderReport{});
  EXPECT_THAT(reports, testing::Each(testing::Field(&DecoderReport::is_nvdec, false)));
  EXPECT_EQ(reports.back().why_not_nvdec, "NVDEC is not used for odd sizes");
}

INSTANTIATE_TEST_SUITE_P(With, FileSourceTest, testing::Bool(),
                         [](const auto& each) { return each.param ? "nvdec" : "software"; });

TEST(AdaptiveParallelPolicy, UsesOneSoftwareDecoder) {
  EXPECT_EQ(AdaptiveParallelPolicy().max_decoders(nullptr, 1024), 1);
}

TEST(SeekCostEstimator, IsTooHighOnlyWhenSeeksCancelTheParallelGain) {
  using namespace std::chrono_literals;
  // Seven decoders, on segments that take a single decoder 100 ms.
  const auto is_too_high = [](const std::vector<SegmentSeek>& seeks) {
    SeekCostEstimator seek_cost;
    seek_cost.add_sequential_frame(2ms);
    for (const SegmentSeek& seek : seeks) {
      seek_cost.add(seek, 7);
    }
    return seek_cost.is_too_high();
  };
  const SegmentSeek quick{50, 110ms, 6ms};
  const SegmentSeek slow{50, 110ms, 690ms};
  const SegmentSeek held_up_by_the_others{50, 600ms, 200ms};
  const SegmentSeek after_a_harder_segment{50, 800ms, 40ms};
  EXPECT_FALSE(is_too_high({quick, quick, quick}));
  EXPECT_FALSE(is_too_high({slow, quick, slow}));
  EXPECT_FALSE(is_too_high({slow, slow}));
  EXPECT_FALSE(is_too_high(std::vector(3, after_a_harder_segment)));
  EXPECT_TRUE(is_too_high(std::vector(3, slow)));
  EXPECT_TRUE(is_too_high(std::vector(3, held_up_by_the_others)));
}

}  // namespace
}  // namespace blitlens::test
