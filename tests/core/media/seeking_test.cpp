// Frame N is the same picture however it is reached, with either decoder.
#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "core/cuda/services.hpp"
#include "core/pipeline/feed.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

namespace fs = std::filesystem;

struct Print {
  std::size_t pixels = 0;
  Duration time{};
  Colour colour;
  Orientation orientation;

  bool operator==(const Print&) const = default;
};

class Exactness : public testing::Test {
 protected:
  void choose_decoder(bool nvdec) {
    if (nvdec) {
      options_ = nvdec_or_skip(backends_);
      options_.insist_on_nvdec = false;  // what it cannot take must be just as exact
    }
  }

  /// Returns the frames' times.
  std::vector<Duration> expect_exact(const Input& clip, std::optional<int> count = {}) {
    SCOPED_TRACE(clip.path);
    std::vector<Print> in_order;
    FrameReader linear(clip, options_);
    for (FrameNumber n = 0; const std::optional<Frame> frame = linear.read(n); ++n) {
      in_order.push_back(print_of(*frame));
    }
    EXPECT_EQ(in_order.size(), count ? *count : frames_by_ffmpeg(clip.path));

    const SharedIndex index = index_of(clip);
    EXPECT_EQ(index->count(), in_order.size());
    FrameReader seeking(clip, options_);
    seeking.use_index(index);
    for (const FrameNumber n : awkward_order(*index)) {
      EXPECT_EQ(print_of(seeking.read(n).value_or(Frame{})), in_order.at(n)) << "frame " << n;
    }
    EXPECT_FALSE(seeking.read(index->count()).has_value());
    EXPECT_FALSE(seeking.index_is_refuted());
    EXPECT_TRUE(std::ranges::is_sorted(index->times, std::less_equal{})) << "times must increase";

    std::vector<FrameNumber> order(in_order.size());
    std::iota(order.rbegin(), order.rend(), 0);
    expect_from_feed(clip, order, in_order, {.is_backward = true, .wraps = false});
    std::ranges::shuffle(order, std::mt19937(order.size()));
    expect_from_feed(clip, order, in_order, {.wraps = false});
    return index->times;
  }

 private:
  /// As the viewer reads: through a cache, and at first without an index.
  void expect_from_feed(const Input& clip, std::span<const FrameNumber> order,
                        const std::vector<Print>& in_order, const Course& course) {
    Feed feed(clip, options_, {order.front(), course, default_cache_bytes, true}, [] {});
    for (const FrameNumber n : order) {
      feed.seek(n);
      const auto deadline = Clock::now() + std::chrono::minutes(1);
      while (!feed.peek() && Clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      }
      ASSERT_EQ(print_of(feed.take().value_or(Frame{})), in_order.at(n)) << "fed frame " << n;
    }
  }

  /// Backwards over both ends and some keyframes, then at random.
  static std::vector<FrameNumber> awkward_order(const FrameIndex& index) {
    std::vector<FrameNumber> order{index.count() - 1, 0};
    for (const SeekPoint& point :
         std::span(index.seek_points).first(std::min<std::size_t>(index.seek_points.size(), 5))) {
      order.insert(order.end(),
                   {point.number + 1, point.number, point.number - 1, point.number - 2});
    }
    std::mt19937 random(index.count());
    for (int i = 0; i < 8; ++i) {
      order.push_back(static_cast<FrameNumber>(random() % index.times.size()));
    }
    std::erase_if(order, [&](FrameNumber n) { return n < 0 || n >= index.count(); });
    return order;
  }

  Print print_of(const Frame& frame) {
    Recorder unused;
    const Frame on_host =
        frame.memory() == Memory::cuda ? cuda::download(backends_, frame, unused) : frame;
    const std::vector<std::uint8_t> samples = samples_of(on_host);
    return {std::hash<std::string>{}({samples.begin(), samples.end()}), frame.presentation.time,
            frame.format().colour, frame.presentation.orientation};
  }

  Backends backends_;
  DecoderOptions options_;
};

class Seeking : public Exactness, public testing::WithParamInterface<bool> {
  void SetUp() override { choose_decoder(GetParam()); }
};

fs::path remuxed(const std::string& name, const std::string& input_options = "") {
  return make_clip(name, input_options + " -i " + quoted(open_gop_clip()) + " -c copy");
}

fs::path encoded(const std::string& name, const std::string& options) {
  return make_clip(name, test_source(320, 240, 50) + "-g 12 " + options);
}

TEST_P(Seeking, OpenGopsInEveryContainer) {
  EXPECT_EQ(expect_exact(open_gop_clip()).back(), std::chrono::seconds(4));
  for (const char* name : {"copy.mkv", "copy.ts", "copy.flv", "copy.avi", "copy.h264"}) {
    expect_exact(remuxed(name));
  }
}

TEST_P(Seeking, ClosedGopsWithFramesStillInTheDecoder) {
  for (const char* name : {"closed.mp4", "closed.ts"}) {
    expect_exact(encoded(name, "-c:v libx264 -x264-params bframes=5:b-adapt=0:ref=8"));
  }
}

TEST_P(Seeking, AnEditListThatHidesFrames) {
  EXPECT_LT(expect_exact(remuxed("cut.mp4", "-ss 0.5")).size(), 100);
}

TEST_P(Seeking, AVariableRate) {
  const std::vector<Duration> times = expect_exact(make_clip(
      "vfr.mp4", test_source(320, 240, 100) +
                     R"(-vf "setpts='if(lt(N,50),N,50+(N-50)*3)/25/TB'" -fps_mode vfr -g 20)"));
  EXPECT_EQ(times.at(50), std::chrono::milliseconds(2000));
  EXPECT_EQ(times.at(60), std::chrono::milliseconds(3200));
}

TEST_P(Seeking, OtherCodecs) {
  expect_exact(encoded("hevc.mp4", "-c:v libx265"));
  expect_exact(encoded("vp8.webm", "-c:v libvpx"));
  expect_exact(encoded("vp9.webm", "-c:v libvpx-vp9 -deadline realtime"));
  expect_exact(encoded("mpeg4.avi", "-c:v mpeg4 -bf 2"));
  expect_exact(encoded("mpeg2.mpg", "-c:v mpeg2video -bf 2"));
  expect_exact(encoded("jpeg.mov", "-c:v mjpeg"));
  expect_exact(encoded("animated.gif", ""));
}

TEST_P(Seeking, AStartInTheMiddleOfAGop) {
  const std::string whole = quoted(encoded("part.ts", "-c:v libx264"));
  ASSERT_EQ(run("tail -c +9401 " + whole + " > late.ts").status, 0);
  EXPECT_EQ(expect_exact(scratch_folder() / "late.ts").size(), 50 - 12 + 1);
}

TEST_P(Seeking, OpenGopsRightUpToTheEnd) {
  expect_exact(
      make_clip("short-gops.mp4", test_source(320, 240, 13) +
                                      "-c:v libx264 -x264-params "
                                      "open-gop=1:keyint=3:bframes=2:b-adapt=0:scenecut=0"));
}

TEST_P(Seeking, AClockThatStartsAgain) {
  const std::string part = quoted(encoded("part.ts", "-c:v libx264"));
  ASSERT_EQ(run("cat " + part + " " + part + " > twice.ts").status, 0);
  EXPECT_EQ(expect_exact(scratch_folder() / "twice.ts").back(), std::chrono::seconds(4));
}

TEST_P(Seeking, AClockThatIsLateOrWraps) {
  expect_exact(remuxed("late.mkv", "-itsoffset 7000"));
  // MPEG-TS has 33 bits of 90 kHz, which last 95443.7 seconds.
  EXPECT_EQ(expect_exact(make_clip("wrapping.ts", "-i " + quoted(open_gop_clip()) +
                                                      " -c copy -output_ts_offset 95440"))
                .back(),
            std::chrono::seconds(4));
}

TEST_P(Seeking, TimestampsThatRepeat) {
  expect_exact(encoded("repeating.mkv", "-c:v libx264 -bf 0 -bsf:v 'setts=ts=floor(N/3)*3*40'"),
               50);
}

TEST_P(Seeking, AChangeOfSize) {
  EXPECT_EQ(expect_exact(resizing_clip()).size(), 40 + 1);
}

TEST_P(Seeking, LightLevelsThatOnlySomeFramesCarry) {
  expect_exact(pq_clip());
}

TEST_P(Seeking, IntraCodecsAndElementaryStreams) {
  const auto small = [](const std::string& name, const std::string& options) {
    return make_clip(name, test_source(160, 120, 30) + "-g 8 " + options);
  };
  expect_exact(small("av1.mkv", "-c:v libaom-av1 -cpu-used 8"));
  expect_exact(small("prores.mov", "-c:v prores_ks"));
  expect_exact(small("ffv1.mkv", "-c:v ffv1"));
  expect_exact(small("elementary.hevc", ""));
  expect_exact(small("elementary.m2v", "-bf 2"));
  expect_exact(small("elementary.mjpeg", ""));
  expect_exact(small("interlaced.ts", "-c:v libx264 -flags +ildct+ilme"));
}

TEST_P(Seeking, PacketsThatAreWronglyCalledKeyframes) {
  const std::string source = test_source(176, 144, 30) + "-g 12 ";
  expect_exact(make_clip("h263.avi", source + "-c:v h263"));
  expect_exact(make_clip("elementary.h261", source));
  expect_exact(make_clip("refresh.mp4", source + "-c:v libx264 -x264-params intra-refresh=1"));
}

TEST_P(Seeking, APaletteThatIsSentOnce) {
  for (const char* name : {"palette.avi", "palette.mov"}) {
    expect_exact(make_clip(name, test_source(64, 48, 12) + "-c:v rawvideo -pix_fmt pal8"));
  }
}

TEST_P(Seeking, ImageSequencesAndRawFrames) {
  expect_exact(make_clip("seek%03d.png", test_source(64, 48, 12)), 12);
  Input raw(make_clip("seek.yuv", test_source(65, 49, 12) + "-pix_fmt nv12"));
  raw.raw = {{65, 49}, "nv12"};
  expect_exact(raw, 12);
}

INSTANTIATE_TEST_SUITE_P(With, Seeking, testing::Bool(),
                         [](const auto& each) { return each.param ? "nvdec" : "software"; });

class OutsideSeeking : public Exactness,
                       public testing::WithParamInterface<std::tuple<fs::path, bool>> {
  void SetUp() override { choose_decoder(std::get<bool>(GetParam())); }
};

TEST_P(OutsideSeeking, IsExactOrRefused) {
  const auto& file = std::get<fs::path>(GetParam());
  if (frames_by_ffmpeg(file) > 0) {
    expect_exact(file);
  } else {
    EXPECT_THROW(FrameReader(file, {}).read(0), Error);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, OutsideSeeking,
                         testing::Combine(testing::ValuesIn(outside_media()), testing::Bool()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OutsideSeeking);

}  // namespace
}  // namespace blitlens::test
