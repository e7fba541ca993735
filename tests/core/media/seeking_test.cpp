// Frame N is the same picture however it is reached, with either decoder.
#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "core/source/file_source.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

namespace fs = std::filesystem;

struct FrameDigest {
  std::size_t pixels = 0;
  Duration time{};
  Colour colour;
  Orientation orientation;

  bool operator==(const FrameDigest&) const = default;
};

class Exactness : public testing::Test {
 protected:
  void choose_decoder(bool nvdec) {
    if (nvdec) {
      options_ = nvdec_or_skip(backends_);
      options_.insist_on_nvdec = false;  // the fallback to software must be just as exact
    }
  }

  /// Checks that seeking gives the same frames as reading in order. Returns the frames' times.
  std::vector<Duration> expect_exact(const Input& clip, std::optional<int> count = {}) {
    SCOPED_TRACE(clip.path);
    std::vector<FrameDigest> in_order;
    FrameReader linear(clip, options_);
    for (FrameNumber n = 0; const std::optional<Frame> frame = linear.read(n); ++n) {
      in_order.push_back(digest_of(*frame));
    }
    EXPECT_EQ(in_order.size(), count ? *count : frames_by_ffmpeg(clip.path));

    const SharedIndex index = index_of(clip);
    EXPECT_EQ(index->count(), in_order.size());
    FrameReader seeking(clip, options_);
    seeking.use_index(index);
    for (const FrameNumber n : awkward_order(*index)) {
      EXPECT_EQ(digest_of(seeking.read(n).value_or(Frame{})), in_order.at(n)) << "frame " << n;
    }
    const std::vector sparse{index->count() / 5, index->count() / 2, index->count() - 1};
    seeking.plan_to_read(sparse);
    for (const FrameNumber n : sparse) {
      EXPECT_EQ(digest_of(seeking.read(n).value_or(Frame{})), in_order.at(n)) << "planned " << n;
    }
    EXPECT_FALSE(seeking.read(index->count()).has_value());
    for (const FrameNumber n : {index->count() / 3, index->count() * 2 / 3}) {
      FrameReader cold(clip, options_);
      cold.use_index(index);
      EXPECT_EQ(digest_of(cold.read(n).value_or(Frame{})), in_order.at(n)) << "cold frame " << n;
    }
    std::vector<Duration> times;
    for (FrameNumber n = 0; n <= index->count(); ++n) {
      times.push_back(index->time_of(n));
    }
    EXPECT_TRUE(std::ranges::is_sorted(times, std::less_equal{})) << "times must increase";

    std::vector<FrameNumber> order(in_order.size());
    std::iota(order.rbegin(), order.rend(), 0);
    expect_from_source(clip, order, in_order, {.is_backward = true, .wraps = false});
    std::ranges::shuffle(order, std::mt19937(order.size()));
    expect_from_source(clip, order, in_order, {.wraps = false});
    return times;
  }

 private:
  /// Reads as the viewer does: through a cache, and at first without an index.
  void expect_from_source(const Input& clip, std::span<const FrameNumber> order,
                          const std::vector<FrameDigest>& in_order, const PlaybackOrder& playback) {
    FileSource file_source(clip, options_, {order.front(), playback, default_cache_bytes, true},
                           [] {});
    for (const FrameNumber n : order) {
      file_source.seek(n);
      const auto deadline = Clock::now() + std::chrono::minutes(1);
      while (!file_source.peek() && Clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      }
      ASSERT_EQ(digest_of(file_source.take().value_or(Frame{})), in_order.at(n))
          << "FileSource frame " << n;
    }
  }

  /// Frame numbers that visit both ends, step backwards across some keyframes, and then jump at
  /// random.
  static std::vector<FrameNumber> awkward_order(const FrameIndex& index) {
    std::vector<FrameNumber> order{index.count() - 1, 0};
    for (FrameNumber key = -1; order.size() < 22;) {
      key = index.next_seek_point(key + 1).value_or(index.count() + 2);
      order.insert(order.end(), {key + 1, key, key - 1, key - 2});
    }
    std::mt19937 random(index.count());
    for (int i = 0; i < 8; ++i) {
      order.push_back(static_cast<FrameNumber>(random() % index.count()));
    }
    std::erase_if(order, [&](FrameNumber n) { return n < 0 || n >= index.count(); });
    return order;
  }

  FrameDigest digest_of(const Frame& frame) {
    const std::vector<std::uint8_t> samples = samples_on_host(frame, backends_);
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
  const std::vector<Duration> times = expect_exact(
      make_clip("vfr.mp4", test_source(320, 240, 198) +
                               R"(-vf "select='lt(n,50)+eq(mod(n,3),2)'" -fps_mode vfr -g 20)"));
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

TEST_P(Seeking, ParameterSetsThatChangeAndAreNotRepeated) {
  for (const char* extension : {"h264", "hevc", "m2v"}) {
    expect_exact(clip_with_new_parameter_sets(extension), 40);
  }
  const std::string raw = "-r 25 -i " + quoted(clip_with_new_parameter_sets("h264")) + " -c copy";
  const fs::path mp4 = make_clip("new-sets.mp4", raw);
  expect_exact(mp4, 40);
  FrameReader reader(mp4, {});
  reader.index_now();
  reader.read(32);
  EXPECT_EQ(describe(reader.damage()), "");
}

TEST_P(Seeking, NoCompositionOffsets) {
  expect_exact(clip_without_composition_offsets());
}

TEST_P(Seeking, AFileThatHasLostItsIndex) {
  for (const std::string codec : {"msvideo1", "mpeg4"}) {
    const std::string bytes =
        read_file(make_clip(codec + "-indexed.avi", pictures_for(1.2) + "-g 12 -c:v " + codec));
    expect_exact(write_file(codec + "-unindexed.avi", bytes.substr(0, bytes.rfind("idx1"))), 30);
  }
}

TEST_P(Seeking, RecordingsThatWereJoined) {
  const fs::path first = encoded("part.ts", "-c:v libx264");
  const fs::path moved =
      make_clip("moved-part.ts", test_source(176, 144, 20) + "-g 8 -mpegts_start_pid 512");
  expect_exact(joined("joined-parts.ts", {first, moved, first}), 120);
  expect_exact(
      joined("joined-parts.mkv", {make_clip("small-part.mkv", test_source(176, 144, 20) + "-g 8"),
                                  remuxed("copy.mkv")}),
      120);
}

TEST_P(Seeking, FramesThatAreLost) {
  const fs::path whole = make_clip("all-keys.avi", pictures_for(1.2) + "-c:v mjpeg");
  expect_exact(with_blank_packets(whole, 10, 7), 30);
  expect_exact(with_blank_packets(whole, 0, 2), 30);
  expect_exact(with_blank_packets(whole, 27, 3), 30);
  expect_exact(damaged_clip(0), 100);
  expect_exact(damaged_clip(4), 100);
}

class DamagedSeeking : public Exactness,
                       public testing::WithParamInterface<std::pair<std::string, std::string>> {};

TEST_P(DamagedSeeking, GivesTheSameCorruptPictures) {
  const auto& [name, options] = GetParam();
  const fs::path whole = make_clip(
      "noisy-" + name, test_source(96, 64, 30) + "-vf noise=alls=20:allf=t -g 6 " + options);
  for (const int percent : {25, 45}) {
    const fs::path file = with_garbage(whole, percent, 300);
    expect_exact(file, static_cast<int>(index_of(file)->count()));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, DamagedSeeking,
                         testing::ValuesIn(std::vector<std::pair<std::string, std::string>>{
                             {"h264.mp4", "-c:v libx264 -x264-params open-gop=1"},
                             {"h264.ts", "-c:v libx264"},
                             {"hevc.mp4", "-c:v libx265 -x265-params log-level=0"},
                             {"mpeg2.ts", "-bf 2"},
                             {"jpeg.avi", "-c:v mjpeg"},
                             {"ffv1.mkv", "-c:v ffv1 -level 3"}}),
                         [](const auto& each) {
                           std::string name = each.param.first;
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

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
                         testing::Combine(testing::ValuesIn(external_media()), testing::Bool()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OutsideSeeking);

}  // namespace
}  // namespace blitlens::test
