#include <future>
#include <ranges>

#include <gmock/gmock.h>
#include <opencv2/core.hpp>

#include "tests/core/export/reading_back.hpp"
#include "tests/core/export/reference.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

/// RGB, so that it holds exactly what `snapshot` saves.
EncodingOptions lossless() {
  return {.codec = "ffv1", .pixel_format = "rgb24"};
}

EncodingOptions finest() {
  return {.qp = 1};
}

FilterChain chain_of(std::initializer_list<std::string_view> specs) {
  FilterChain chain;
  std::ranges::transform(specs, std::back_inserter(chain), Filter::parse);
  return chain;
}

std::vector<int> numbers_counted_in(const std::filesystem::path& file) {
  std::vector<int> numbers;
  for (const Frame& frame : frames_of(file)) {
    numbers.push_back(frame_number_from_level(as_seen(frame).at(0, 0)[0]));
  }
  return numbers;
}

/// Of the counting clip, small.
std::vector<int> numbers_exported(ExportSetup setup) {
  setup.input = counting_clip();
  setup.encoding = {.codec = "ffv1", .size = Size{8, 6}};
  return numbers_counted_in(export_to("numbers.mkv", setup).path);
}

class ExportOnEachBackend : public EachStrategy {
 protected:
  /// What `snapshot` saves.
  static Image snapshot_of(const std::vector<Frame>& frames, std::size_t number) {
    Frame frame = frames.at(number);
    frame.previous = number > 0 ? std::make_shared<Frame>(frames.at(number - 1)) : nullptr;
    return upright(render(frame), frame.presentation.orientation);
  }
};

TEST_P(ExportOnEachBackend, Ffv1EqualsTheSnapshotsOfARange) {
  const auto filters = {std::string_view("gaussian:size=5"), std::string_view("difference")};
  use(GetParam(), filters);
  const std::vector<Frame> source = frames_of(small_clip());
  const std::vector<Frame> exported =
      frames_of(export_to("each.mkv", {.input = small_clip(),
                                       .encoding = lossless(),
                                       .from = 3,
                                       .backend = GetParam()->backend,
                                       .filters = chain_of(filters)})
                    .path);
  ASSERT_EQ(exported.size(), 9);
  for (std::size_t i = 0; i < exported.size(); ++i) {
    EXPECT_TRUE(is_within(0, as_seen(exported[i]), snapshot_of(source, i + 3))) << "frame " << i;
    EXPECT_EQ(exported[i].presentation.time, source[i].presentation.time);
  }
}

TEST_P(ExportOnEachBackend, LossyCodecsDecodeToTheFilteredAndScaledFrames) {
  const auto filters = {std::string_view("gaussian:size=15")};
  use(GetParam(), filters);
  std::vector<Frame> source = frames_of(small_clip());
  source.resize(5);
  std::vector<Image> expected;
  expected.reserve(source.size());
  for (const Frame& frame : source) {
    expected.push_back(reference::resample(render(frame), {48, 36}));
  }
  for (const std::string codec : {"h264", "hevc"}) {
    const Exported exported =
        export_to("each.mp4", {.input = small_clip(),
                               .encoding = {.codec = codec, .qp = 1, .size = Size{48, 36}},
                               .to = 4,
                               .backend = GetParam()->backend,
                               .filters = chain_of(filters)});
    EXPECT_EQ(exported.report.encoder.is_nvenc, exported.report.encoder.why_not_nvenc.empty());
    EXPECT_EQ(FrameReader(exported.path, {}).info().codec, codec);
    const std::vector<Frame> frames = frames_of(exported.path);
    ASSERT_EQ(frames.size(), source.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
      EXPECT_LT(mean_difference(as_seen(frames[i]), expected[i]), 3) << codec << " frame " << i;
      EXPECT_EQ(frames[i].presentation, source[i].presentation);
    }
  }
}

TEST_P(ExportOnEachBackend, RunsAUsersKernelWithTheSourcesFrameNumbersOrSaysWhyNot) {
  const bool is_cuda = GetParam()->backend == &cuda_backend;
  const auto file = is_cuda ? write_file("number.cu", R"(
    extern "C" __global__ void filter(const unsigned char* src, int src_pitch, unsigned char* dst,
                                      int dst_pitch, int width, int height, int frame) {
      const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x < width && y < height) ((int*)(dst + y * dst_pitch))[x] = frame;
    })")
                            : write_file("number.cl", R"(
    kernel void filter(global const uchar* src, int src_pitch, global uchar* dst, int dst_pitch,
                       int width, int height, int frame) {
      const int x = get_global_id(0), y = get_global_id(1);
      if (x < width && y < height) ((global int*)(dst + y * dst_pitch))[x] = frame;
    })");
  const ExportSetup setup{.input = small_clip(),
                          .encoding = lossless(),
                          .from = 10,
                          .backend = GetParam()->backend,
                          .filters = chain_of({"kernel:file=" + file.string()})};
  if (!is_cuda && !GetParam()->id.starts_with("opencl")) {
    EXPECT_THAT([&] { export_to("kernel.mkv", setup); },
                testing::ThrowsMessage<Unavailable>(HasSubstr("cannot run")));
    return;
  }
  const std::vector<Frame> frames = frames_of(export_to("kernel.mkv", setup).path);
  ASSERT_EQ(frames.size(), 2);
  EXPECT_THAT(as_seen(frames[0]).pixel({63, 47}), ElementsAre(10, 0, 0, 255));
  EXPECT_THAT(as_seen(frames[1]).pixel({0, 0}), ElementsAre(11, 0, 0, 255));
}

INSTANTIATE_TEST_SUITE_P(Export, ExportOnEachBackend,
                         testing::Values(find_strategy("cpu-upload"), find_strategy("cuda-pinned"),
                                         find_strategy("opencl-pinned")),
                         strategy_name);

TEST(ExportBackend, GlComputeGivesWayToTheBestBackendAndSaysSo) {
  ExportSetup setup{.input = small_clip(), .encoding = lossless()};
  setup.output = fresh("best.mkv");
  const std::string best(std::async(std::launch::async, run_export, setup,
                                    ExportHooks{.on_notice = [](const std::string&) {}})
                             .get()
                             .value_or(ExportReport{})
                             .backend);
  setup.backend = &gl_backend;
  const Exported substituted = export_to("gl.mkv", setup);
  EXPECT_EQ(substituted.report.backend, best);
  EXPECT_THAT(substituted.notices,
              HasSubstr("needs a GL context, so export uses the " + best + " backend"));
}

TEST(ExportBackend, TheUMatBaselineGivesWayToOpenClAndSaysSo) {
  skip_if_refused("opencl-pinned",
                  shared_pipeline().prober().refusal_of(*find_strategy("opencl-pinned")));
  if (testing::Test::IsSkipped()) {
    return;
  }
  ExportSetup setup{.input = small_clip(),
                    .encoding = lossless(),
                    .backend = &opencv_backend,
                    .filters = chain_of({"gaussian:size=5", "difference"})};
  const Exported substituted = export_to("umat.mkv", setup);
  EXPECT_EQ(substituted.report.backend, "OpenCL");
  EXPECT_THAT(substituted.notices, HasSubstr("uses the OpenCL backend"));

  setup.backend = &opencl_backend;
  const std::vector<Frame> expected = frames_of(export_to("opencl.mkv", setup).path);
  const std::vector<Frame> actual = frames_of(substituted.path);
  ASSERT_EQ(actual.size(), 12);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    EXPECT_TRUE(is_within(0, as_seen(actual[i]), as_seen(expected.at(i)))) << "frame " << i;
  }
}

TEST(ExportFromNvdec, GivesTheFramesOfSoftwareDecodingOnAnyBackend) {
  if (!nvdec_or_skip(shared_pipeline().backends()).nvdec) {
    return;
  }
  const auto clip =
      make_clip("export-long.mp4", test_source(320, 240, 240) + "-preset veryfast -g 12");
  for (const char* strategy : {"cuda-texture", "cpu-pbo"}) {
    // Without a filter, NVDEC's own samples reach the encoders.
    for (const auto& [codec, filters] :
         {std::pair("ffv1", chain_of({"difference"})), {"libx264", {}}, {"libx265", {}}}) {
      // Lossy encoders do not repeat to the bit. At this quantiser, libx264 is lossless.
      const std::optional<int> qp = filters.empty() ? std::optional(0) : std::nullopt;
      const int tolerance = codec == std::string_view("libx265") ? 6 : 0;
      ExportSetup setup{.input = clip,
                        .encoding = {.codec = codec, .qp = qp},
                        .from = 5,
                        .backend = find_strategy(strategy)->backend,
                        .filters = filters,
                        .decoder = DecoderChoice::nvdec};
      const Exported by_nvdec = export_to("nvdec.mkv", setup);
      EXPECT_TRUE(by_nvdec.report.decoder.is_nvdec);
      setup.decoder = DecoderChoice::software;
      const std::vector<Frame> expected = frames_of(export_to("software.mkv", setup).path);
      const std::vector<Frame> actual = frames_of(by_nvdec.path);
      ASSERT_EQ(actual.size(), 235);
      for (std::size_t i = 0; i < actual.size(); ++i) {
        ASSERT_LE(cv::norm(samples_of(actual[i]), samples_of(expected.at(i)), cv::NORM_INF),
                  tolerance)
            << strategy << ", " << codec << ", frame " << i;
      }
    }
  }
}

TEST(ExportFrames, TheLastOnesAreThereInEveryTypeOfFile) {
  EXPECT_EQ(frames_by_ffmpeg(export_to("open-gop.mp4", {.input = open_gop_clip(),
                                                        .encoding = {.size = Size{32, 24}}})
                                 .path),
            100);
  for (const FileType& type : file_types()) {
    const Exported exported = export_to(
        fmt::format("100%:{}/a:b%d.{}", type.extension, type.extension), {.input = small_clip()});
    EXPECT_EQ(frames_of(exported.path).size(), 12) << type.extension;
    if (type.extension == "avi" || type.extension == "exr") {
      EXPECT_THAT(exported.notices, HasSubstr("has no tag for"));
    } else {
      EXPECT_EQ(exported.notices, "") << type.extension;
    }
  }
}

TEST(ExportFrames, EndWhereNoIndexHasCountedThem) {
  for (const int count : {1, 2, 5}) {
    const auto clip =
        make_clip(fmt::format("export-{}.avi", count), test_source(32, 32, count) + "-c:v mpeg4");
    EXPECT_EQ(std::ssize(frames_of(export_to("uncounted.mp4", {.input = clip}).path)), count);
    EXPECT_THAT([&] { export_to("uncounted.mp4", {.input = clip, .from = count}); },
                testing::ThrowsMessage<Error>(HasSubstr(fmt::format("the last is {}", count - 1))));
  }
}

TEST(ExportFrames, ALostOneKeepsItsPlace) {
  const auto clip = damaged_clip(4);
  EXPECT_EQ(
      export_to("damaged.mkv", {.input = clip, .encoding = {.size = Size{8, 6}}}).report.frames,
      100);
}

TEST(ExportFrames, ARangeIncludesBothEnds) {
  EXPECT_THAT(numbers_exported({.from = 38, .to = 41}), ElementsAre(38, 39, 40, 41));
  EXPECT_THAT(numbers_exported({.to = 0}), ElementsAre(0));
  EXPECT_THAT(numbers_exported({.from = 99}), ElementsAre(99));
  const Exported beyond = export_to("beyond.mp4", {.input = small_clip(), .from = 10, .to = 50});
  EXPECT_EQ(beyond.report.frames, 2);
  EXPECT_THAT(beyond.notices, HasSubstr("ends at the last, 11"));
}

TEST(ExportFrames, ARateDropsOrRepeatsThem) {
  EXPECT_THAT(numbers_exported({.from = 10, .to = 19, .rate = Ratio{10, 1}}),
              ElementsAre(10, 12, 15, 17));
  EXPECT_THAT(numbers_exported({.from = 97, .rate = Ratio{50, 1}}),
              ElementsAre(97, 97, 98, 98, 99, 99));
  EXPECT_THAT(numbers_exported({.to = 3, .rate = Ratio{1, 1}}), ElementsAre(0));
  EXPECT_THAT(
      packet_times(export_to("rate.mp4", {.input = small_clip(), .rate = Ratio{10, 1}}).path),
      Pointwise(DoubleNear(1e-6), {0.0, 0.1, 0.2, 0.3, 0.4}));
}

TEST(ExportFrames, OneThatIsKeptIsComparedWithTheOneBeforeItInTheSource) {
  ExportSetup setup{
      .input = small_clip(), .encoding = lossless(), .filters = chain_of({"difference"})};
  const std::vector<Frame> all = frames_of(export_to("all.mkv", setup).path);
  setup.rate = {25, 3};
  const std::vector<Frame> thirds = frames_of(export_to("thirds.mkv", setup).path);
  ASSERT_EQ(thirds.size(), 4);
  for (std::size_t i = 0; i < thirds.size(); ++i) {
    EXPECT_TRUE(is_within(0, as_seen(thirds[i]), as_seen(all.at(3 * i))));
  }
}

TEST(ExportTimes, AVariableRateIsKept) {
  const auto clip =
      make_clip("export-vfr.mp4", test_source(32, 32, 38) +
                                      R"(-vf "select='lt(n,10)+eq(mod(n,3),1)'" -fps_mode vfr)");
  for (const auto& [name, codec] :
       {std::pair("vfr.mp4", "h264"), {"vfr.mp4", "hevc"}, {"vfr.mkv", "ffv1"}}) {
    const Exported exported = export_to(name, {.input = clip, .encoding = {.codec = codec}});
    EXPECT_THAT(packet_times(exported.path), Pointwise(DoubleNear(1e-6), packet_times(clip)));
    EXPECT_EQ(frames_of(exported.path).size(), 20) << codec;
  }
  EXPECT_THAT(export_to("vfr.h264", {.input = clip}).notices, HasSubstr("steady 25 a second"));
}

TEST(ExportTimes, AFractionalRateIsNotRounded) {
  const auto clip =
      make_clip("export-ntsc.mp4", "-f lavfi -i testsrc2=s=32x32:r=30000/1001 -frames:v 40");
  const auto exported = export_to("ntsc.mp4", {.input = clip}).path;
  EXPECT_EQ(packet_times(exported), packet_times(clip));
  EXPECT_THAT(probe(exported, "stream=r_frame_rate,avg_frame_rate"),
              ElementsAre("30000/1001,30000/1001"));

  // Its times are whole milliseconds there, which must not make frames drop and repeat.
  const auto rounded = export_to("ntsc.mkv", {.input = clip, .encoding = lossless()}).path;
  const auto steady =
      export_to("steady.mkv",
                {.input = rounded, .encoding = lossless(), .from = 1, .rate = Ratio{30000, 1001}})
          .path;
  EXPECT_TRUE(std::ranges::equal(frames_of(steady), frames_of(rounded) | std::views::drop(1), {},
                                 as_seen, as_seen));
}

TEST(ExportShape, AnOddSizeIsPaddedOnlyWhereTheCodecNeedsThat) {
  const auto clip = make_clip(
      "export-odd.webm", "-f lavfi -i testsrc=s=321x241:d=0.08 -c:v libvpx-vp9 -pix_fmt yuv420p");
  const Image source = as_seen(frames_of(clip).at(0));
  const Exported padded =
      export_to("odd.mp4", {.input = clip, .encoding = {.codec = "libx264", .qp = 0}});
  EXPECT_THAT(padded.notices, HasSubstr("321x241 is padded to 322x242"));
  Frame frame = frames_of(padded.path).at(0);
  ASSERT_EQ(frame.format().size, (Size{322, 242}));
  frame.format().size = source.size();
  EXPECT_TRUE(is_within(0, as_seen(frame), source));

  const Exported exact = export_to("odd.mkv", {.input = clip, .encoding = lossless()});
  EXPECT_EQ(exact.notices, "");
  EXPECT_TRUE(is_within(1, as_seen(frames_of(exact.path).at(0)), source));
  EXPECT_EQ(
      export_to("tiny.mp4", {.input = clip, .encoding = {.codec = "hevc", .size = Size{4, 3}}})
          .report.size,
      (Size{16, 16}));
}

TEST(ExportShape, AChangeOfSizeIsScaledInAVideoAndKeptInImages) {
  const std::vector<Frame> source = frames_of(resizing_clip());
  const Exported video = export_to(
      "sizes.mkv", {.input = resizing_clip(), .encoding = lossless(), .from = 18, .to = 21});
  EXPECT_THAT(video.notices, HasSubstr("176x144 are scaled to the first one's 320x240"));
  const std::vector<Frame> frames = frames_of(video.path);
  ASSERT_EQ(frames.size(), 4);
  EXPECT_TRUE(
      is_within(2, as_seen(frames[3]), reference::resample(as_seen(source[21]), {320, 240})));

  const auto folder = export_to("sizes/%03d.png", {.input = resizing_clip(), .from = 19, .to = 20})
                          .path.parent_path();
  EXPECT_THAT(names_in_folder(folder), ElementsAre("019.png", "020.png"));
  EXPECT_TRUE(is_within(1, as_seen(frames_of(folder / "019.png").at(0)), as_seen(source[19])));
  EXPECT_TRUE(is_within(1, as_seen(frames_of(folder / "020.png").at(0)), as_seen(source[20])));
}

TEST(ExportShape, OrientationAndPixelAspectAreKept) {
  const auto wide = make_clip("export-wide.mp4", test_source(64, 48, 2) + "-vf setsar=4/3");
  const auto clip = rotated_clip("export-turned.mp4", wide, 90);
  const Frame source = frames_of(clip).at(0);
  ASSERT_TRUE(source.presentation.orientation.transpose);
  EXPECT_EQ(frames_of(export_to("turned.mp4", {.input = clip}).path).at(0).presentation,
            source.presentation);

  const Frame turned =
      frames_of(export_to("turned.mkv", {.input = clip, .encoding = lossless()}).path).at(0);
  EXPECT_TRUE(is_within(1, as_seen(turned), as_seen(source)));
  EXPECT_EQ(turned.presentation.pixel_aspect, (Ratio{3, 4}));

  for (const auto& [size, aspect] :
       {std::pair(Size{24, 32}, Ratio{4, 3}), {{36, 64}, {1, 1}}, {{48, 32}, {8, 3}}}) {
    const Frame scaled =
        frames_of(export_to("turned.mp4", {.input = clip, .encoding = {.size = size}}).path).at(0);
    EXPECT_EQ(as_seen(scaled).size(), size);
    EXPECT_EQ(scaled.presentation.pixel_aspect, aspect);
  }
}

TEST(ExportColour, TagsSayWhatThePixelsAre) {
  const auto tags_of = [](const ExportSetup& setup) {
    return probe(export_to("tags.mp4", setup).path,
                 "stream=color_range,color_space,color_transfer,color_primaries")
        .at(0);
  };
  const auto pal = make_clip(
      "export-pal.mp4",
      test_source(64, 48, 2) +
          "-vf setparams=range=pc:colorspace=bt470bg:color_primaries=bt470bg:color_trc=bt470bg");
  EXPECT_EQ(tags_of({.input = small_clip()}), "tv,bt709,bt709,bt709");
  EXPECT_EQ(tags_of({.input = pal, .encoding = {.codec = "hevc"}}), "pc,bt470bg,bt470bg,bt470bg");
  EXPECT_EQ(tags_of({.input = pq_clip(), .to = 1}), "tv,bt2020nc,smpte2084,bt2020");
  EXPECT_EQ(tags_of({.input = pq_clip(), .encoding = {.tone_map = true}, .to = 1}),
            "tv,bt709,iec61966-2-1,bt709");
  EXPECT_EQ(tags_of({.input = pq_clip(), .to = 1, .colour = {.transfer = Transfer::sdr}}),
            "tv,bt2020nc,unknown,bt2020");
  EXPECT_EQ(tags_of({.input = small_clip(), .colour = {.matrix = Matrix::bt601}}),
            "tv,smpte170m,bt709,bt709");

  // A filter blurs the signal, so PQ is compared without tone mapping.
  const auto signal_of = [](const std::filesystem::path& file) {
    return as_seen(overridden(frames_of(file).at(0), {.transfer = Transfer::sdr}));
  };
  for (const auto& clip : {pal, pq_clip()}) {
    const Exported exported =
        export_to("colour.mp4", {.input = clip,
                                 .encoding = finest(),
                                 .to = 0,
                                 .filters = chain_of({"gaussian:size=15,sigma=3"})});
    EXPECT_LT(
        mean_difference(signal_of(exported.path), reference::gaussian(signal_of(clip), 15, 3)), 3)
        << clip;
  }
}

TEST(ExportOptions, GopBitrateAndQpReachBothEncoders) {
  for (const char* codec : {"libx264", "libx265"}) {
    const auto with = [&](EncodingOptions options) {
      options.codec = codec;
      return export_to("options.mp4", {.input = small_clip(), .encoding = options}).path;
    };
    for (const Frame& frame : frames_of(with({.gop = 5}))) {
      EXPECT_EQ(frame.coding.is_key, frame.presentation.number % 5 == 0) << codec;
    }
    const auto bytes = [&](const EncodingOptions& options) { return file_size(with(options)); };
    EXPECT_GT(bytes({.qp = 2}), 2 * bytes({.qp = 45})) << codec;
    EXPECT_GT(bytes({.bitrate = 2'000'000}), 2 * bytes({.bitrate = 10'000})) << codec;
  }
}

TEST(ExportProgress, RunsToTheTotalAndEstimatesTheRest) {
  using namespace std::chrono_literals;
  std::vector<std::string> seen;
  run_export({.input = small_clip(), .output = fresh("progress.mp4"), .from = 2},
             {.on_progress = [&](const ExportProgress& now) { seen.push_back(describe(now)); }});
  EXPECT_EQ(seen.front(), "1 of 10 frames");
  EXPECT_EQ(seen.back(), "10 of 10 frames, finishing");
  EXPECT_EQ(describe(ExportProgress{101, 1001, 10s}), "101 of 1001 frames, 1:30 left");
  EXPECT_EQ(describe(ExportProgress{2, 4002, 1s}), "2 of 4002 frames, 1 h 6 min left");
  EXPECT_EQ(describe(ExportProgress{7, std::nullopt, 10s}), "7 frames");
}

TEST(ExportProgress, CancellingAtAnyStageLeavesOnlyWhatWasThere) {
  for (const char* name : {"0.mp4", "%d.png"}) {
    for (const FrameNumber done : {0, 1, 12}) {
      const auto folder = fresh("cancelled");
      write_file("exported/cancelled/0.mp4", "old");
      write_file("exported/cancelled/0.png", "old");
      std::stop_source stop;
      const auto stop_at = [&](const ExportProgress& now) {
        return now.done == done && stop.request_stop();
      };
      stop_at({});
      EXPECT_FALSE(run_export(
          {.input = small_clip(), .output = folder / name, .encoding = {.overwrite = true}},
          {.on_progress = stop_at, .stop = stop.get_token()}));
      EXPECT_THAT(names_in_folder(folder), ElementsAre("0.mp4", "0.png"));
      EXPECT_EQ(read_file(folder / "0.mp4") + read_file(folder / "0.png"), "oldold");
    }
  }
}

}  // namespace
}  // namespace blitlens::test
