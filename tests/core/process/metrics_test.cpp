// Tests PSNR, SSIM and the thumbnail on each backend, against their definitions and FFmpeg.
#include <cmath>
#include <map>
#include <sstream>

#include <gmock/gmock.h>

#include "core/backends/cuda/services.hpp"
#include "tests/core/process/each_backend.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/reference_analyses.hpp"
#include "tests/support/requirements.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

struct NamedFormat {
  const char* in_ffmpeg;
  PixelFormat pixel;
  const char* planar = nullptr;  ///< the planar format of the same samples, if this is not one
};

constexpr PixelFormat planar_420_10{Layout::planar, {2, 2}, 10};
constexpr auto compared_formats = std::to_array<NamedFormat>({
    {"yuv420p", yuv420p},
    {"nv12", nv12, "yuv420p"},
    {"yuv420p10le", planar_420_10},
    {"p010le", p010, "yuv420p10le"},
    {"yuv422p12le", {Layout::planar, {2, 1}, 12}},
    {"yuv444p", {Layout::planar}},
    {"yuv444p16le", {Layout::planar, {1, 1}, 16}},
    {"yuva420p", {Layout::planar, {2, 2}, 8, 0, true}},
    {"gray", {Layout::grey}},
    {"gray16le", grey16},
    {"gbrp", {Layout::gbr}},
    {"gbrp10le", {Layout::gbr, {1, 1}, 10}},
    {"rgb24", {Layout::rgb}, "gbrp"},
    {"bgr24", {Layout::bgr}, "gbrp"},
    {"gbrap", {Layout::gbr, {1, 1}, 8, 0, true}},
    {"rgb48le", {Layout::rgb, {1, 1}, 16}, "gbrp16le"},
});

/// A pair of pictures, and the metadata that FFmpeg's filters attach to it.
struct FfmpegCase {
  std::string name;
  Frame pair;
  std::map<std::string, double> figures;
};

std::vector<FfmpegCase> run_ffmpeg_filters() {
  std::vector<FfmpegCase> cases;
  std::string inputs;
  std::string graph;
  // The filters take only planar formats. Left to itself, FFmpeg would convert P010 to 16 bits.
  const auto add = [&](const NamedFormat& one, const NamedFormat& other, Size size, Range range,
                       std::string_view planar) {
    const std::size_t index = cases.size();
    const auto input = [&](const NamedFormat& format, bool is_distorted) {
      const DistortedPair pair({format.pixel, size}, 1);
      const Frame frame = frame_of(is_distorted ? pair.distorted : pair.original,
                                   {format.pixel, size, {.range = range}});
      const std::vector<std::uint8_t> bytes = samples_of(frame);
      const auto file = write_file(fmt::format("metrics-{}-{}.raw", index, is_distorted),
                                   {bytes.begin(), bytes.end()});
      inputs += fmt::format("-f rawvideo -pixel_format {} -video_size {}x{} -i {} ",
                            format.in_ffmpeg, size.width, size.height, quoted(file));
      return frame;
    };
    const Frame first = input(one, false);
    cases.push_back({fmt::format("{} and {}, width {}", one.in_ffmpeg, other.in_ffmpeg, size.width),
                     with_reference(first, input(other, true))});
    graph += fmt::format(
        "[{1}]format={3},split[a{0}][c{0}];[{2}]format={3},split[b{0}][d{0}];"
        "[a{0}][b{0}]psnr,metadata=print:file=psnr-{0}.txt;"
        "[c{0}]scale[e{0}];[d{0}]scale[f{0}];[e{0}][f{0}]ssim,metadata=print:file=ssim-{0}.txt;",
        index, 2 * index, (2 * index) + 1, planar);
  };
  for (const NamedFormat& format : compared_formats) {
    add(format, format, {71, 43}, Range::limited,
        format.planar != nullptr ? format.planar : format.in_ffmpeg);
  }
  add(compared_formats[0], compared_formats[2], {64, 48}, Range::limited, "yuv420p10le");
  add(compared_formats[8], compared_formats[9], {64, 48}, Range::full, "gray16le");
  graph.pop_back();

  // The x86 assembly of `ssim` disagrees with its C code at some widths, such as 72.
  const Outcome outcome = run(fmt::format(
      "ffmpeg -v error -cpuflags 0 {} -filter_complex_threads 1 -filter_complex '{}' -f null -",
      inputs, graph));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (std::size_t index = 0; FfmpegCase & each : cases) {
    std::istringstream lines(read_file(scratch_folder() / fmt::format("psnr-{}.txt", index)) +
                             read_file(scratch_folder() / fmt::format("ssim-{}.txt", index)));
    ++index;
    for (std::string line; std::getline(lines, line);) {
      if (const std::size_t equals = line.find('='); equals != std::string::npos) {
        each.figures[line.substr(0, equals)] = std::stod(line.substr(equals + 1));
      }
    }
  }
  return cases;
}

class FrameAnalyses : public OnEachBackend {
 protected:
  static Metrics metrics_of(const Frame& pair, Cores cores = Cores::all) {
    return *processor().analyse(pair, {Analysis::metrics}, cores).metrics;
  }
  static Metrics metrics_of(const ComponentValues& one, const ComponentValues& other,
                            const PixelFormat& pixel) {
    const PictureFormat format{pixel, {one[0].cols, one[0].rows}};
    return metrics_of(with_reference(frame_of(one, format), frame_of(other, format, 16)));
  }
  static void expect_definition(const ComponentValues& one, const ComponentValues& other,
                                const PixelFormat& pixel) {
    EXPECT_EQ(
        metrics_mismatch(metrics_of(one, other, pixel), reference::metrics(one, other, pixel)), "")
        << describe(pixel) << ", " << one[0].size();
  }
  static LumaThumbnail thumbnail_of(const Frame& frame) {
    return *processor().analyse(frame, {Analysis::thumbnail}).thumbnail;
  }
};

TEST_P(FrameAnalyses, MetricsFollowTheirDefinitionInEveryFormat) {
  std::vector formats{grey32f, rgba32f, PixelFormat{Layout::bgra},
                      PixelFormat{Layout::gbr, {1, 1}, 16, 0, false, true}};
  for (const NamedFormat& format : compared_formats) {
    formats.push_back(format.pixel);
  }
  for (const PixelFormat& pixel : formats) {
    for (const Size size : {Size{1, 1}, {7, 9}, {8, 8}, {41, 3}, {16, 132}, {75, 37}}) {
      const DistortedPair pair({pixel, size}, 2);
      expect_definition(pair.original, pair.distorted, pixel);
    }
  }
}

TEST_P(FrameAnalyses, MetricsAgreeWithFfmpeg) {
  static const std::vector<FfmpegCase> cases = run_ffmpeg_filters();
  for (const auto& [name, pair, figures] : cases) {
    SCOPED_TRACE(name);
    const Metrics metrics = metrics_of(pair);
    EXPECT_NEAR(metrics.psnr().value_or(0), figures.at("lavfi.psnr.psnr_avg"), 0.001);
    EXPECT_NEAR(metrics.ssim().value_or(0), figures.at("lavfi.ssim.All"), 0.0001);
    for (const Metrics::Component& component : metrics.components) {
      EXPECT_NEAR(component.psnr().value_or(0),
                  figures.at(fmt::format("lavfi.psnr.psnr.{}", component.name)), 0.001);
      if (component.name != 'a') {
        EXPECT_NEAR(component.ssim.value_or(0),
                    figures.at(fmt::format("lavfi.ssim.{:c}", std::toupper(component.name))),
                    0.0001);
      }
    }
  }
}

TEST_P(FrameAnalyses, MetricsReadEachPictureInItsOwnLayoutAndMemory) {
  constexpr Size size{45, 27};
  const auto layouts = std::to_array<std::pair<PixelFormat, PixelFormat>>(
      {{nv12, yuv420p},
       {planar_420_10, p010},
       {{Layout::bgr}, {Layout::gbr}},
       {{Layout::rgb}, rgba},
       {nv12, {Layout::grey}},
       {rgba32f, {Layout::gbr, {1, 1}, 16, 0, false, true}}});
  for (const auto& [one, other] : layouts) {
    const ComponentValues a = DistortedPair({one, size}, 3).original;
    const ComponentValues b = DistortedPair({other, size}, 3).distorted;
    std::vector firsts{frame_of(a, {one, size}, 48)};
    std::vector seconds{frame_of(b, {other, size})};
    if (is_required("cuda-pinned")) {
      firsts.push_back(cuda::upload_frame(processor().backends(), firsts[0]));
      seconds.push_back(cuda::upload_frame(processor().backends(), seconds[0]));
    }
    for (const Frame& first : firsts) {
      for (const Frame& second : seconds) {
        EXPECT_EQ(metrics_mismatch(metrics_of(with_reference(first, second)),
                                   reference::metrics(a, b, one)),
                  "")
            << describe(one) << " and " << describe(other);
      }
    }
  }
}

TEST_P(FrameAnalyses, MetricsAreExactAtTheExtremes) {
  const ComponentValues black{cv::Mat_<double>(200, 300, 0.0)};
  const ComponentValues white{cv::Mat_<double>(200, 300, 65535.0)};
  expect_definition(black, white, grey16);

  // One code in one sample counts, even outside every window.
  cv::Mat_<double> changed = white[0].rowRange(0, 199).clone();
  changed(198, 299) = 65534;
  const ComponentValues cropped{cv::Mat_<double>(white[0].rowRange(0, 199))};
  expect_definition(cropped, {changed}, grey16);

  for (const PixelFormat& pixel : {nv12, grey16, rgba32f}) {
    const DistortedPair pair({pixel, {40, 300}}, 4);
    const Metrics same = metrics_of(pair.original, pair.original, pixel);
    EXPECT_EQ(same.psnr(), std::nullopt);
    EXPECT_EQ(same.ssim(), 1);

    const Frame frame = with_reference(frame_of(pair.original, {pixel, {40, 300}}),
                                       frame_of(pair.distorted, {pixel, {40, 300}}));
    EXPECT_EQ(metrics_mismatch(metrics_of(frame, Cores::one), metrics_of(frame), 0, 0), "");
  }
}

TEST_P(FrameAnalyses, MetricsTakeFloatsAsTheyAre) {
  DistortedPair depths({grey32f, {40, 24}}, 5);
  depths.original[0] += 2000;
  depths.distorted[0] += 2000;
  const Metrics far = metrics_of(depths.original, depths.distorted, grey32f);
  EXPECT_EQ(metrics_mismatch(far, reference::metrics(depths.original, depths.distorted, grey32f),
                             1e-4, 1e-4),
            "");

  DistortedPair holes({grey32f, {40, 24}}, 6);
  holes.original[0](3, 5) = holes.distorted[0](3, 5) = holes.distorted[0](20, 9) = 0;
  const Metrics expected = reference::metrics(holes.original, holes.distorted, grey32f);
  holes.original[0](3, 5) = holes.distorted[0](3, 5) = NAN;
  holes.distorted[0](20, 9) = INFINITY;
  EXPECT_EQ(metrics_mismatch(metrics_of(holes.original, holes.distorted, grey32f), expected), "");
}

TEST_P(FrameAnalyses, MetricsRefusePicturesThatDoNotMatch) {
  const Frame frame = next_frame({nv12, {16, 16}});
  const auto refusal_of = [](const Frame& pair) {
    return refusal_from([&] { metrics_of(pair); }).value_or(Refusal{}).reason;
  };
  EXPECT_THAT(refusal_of(frame), testing::HasSubstr("no reference"));
  EXPECT_EQ(refusal_of(with_reference(frame, next_frame({nv12, {16, 18}}))),
            "16x16 YUV 4:2:0 8-bit cannot be compared sample by sample with 16x18 YUV 4:2:0 8-bit");
  for (const PixelFormat& pixel : {PixelFormat{Layout::planar}, rgba, grey32f}) {
    EXPECT_THAT(refusal_of(with_reference(frame, next_frame({pixel, {16, 16}}))),
                testing::HasSubstr("cannot be compared"));
  }
  EXPECT_EQ(metrics_of(with_reference(frame, frame)).ssim(), 1);
}

TEST_P(FrameAnalyses, TheThumbnailIsTheMeanLumaOfTheUprightPicture) {
  constexpr Size size{96, 160};
  for (const PixelFormat& pixel :
       {nv12, p010, PixelFormat{Layout::bgr}, PixelFormat{Layout::gbr}}) {
    const ComponentValues values = DistortedPair({pixel, size}, 7).original;
    const double level = 1 << (pixel.depth - 8);
    cv::Mat luma = (values[0] - (16 * level)) / (219 * level);
    if (pixel.is_rgb()) {
      luma = ((0.2126 * values[0]) + (0.7152 * values[1]) + (0.0722 * values[2])) / 255;
    }
    Frame frame = frame_of(
        values, {pixel, size, {.range = pixel.is_rgb() ? Range::full : Range::limited}}, 6);
    const LumaThumbnail stored = thumbnail_of(frame);
    frame.presentation.orientation = {.transpose = true, .flip_x = true};
    const LumaThumbnail turned = thumbnail_of(frame);
    for (int cell = 0; cell < 32 * 32; ++cell) {
      const int x = cell % 32;
      const int y = cell / 32;
      const double mean = cv::mean(luma(cv::Rect(3 * x, 5 * y, 3, 5)))[0];
      ASSERT_NEAR(stored.means.at(cell), mean, 1e-5) << describe(pixel) << " at " << cell;
      ASSERT_NEAR(turned.means.at((x * 32) + 31 - y), mean, 1e-5) << describe(pixel);
    }
  }
}

TEST_P(FrameAnalyses, TheThumbnailCoversTinyAndWidePictures) {
  const cv::Mat_<double> two = (cv::Mat_<double>(1, 2) << 0.25, 7);
  const LumaThumbnail tiny = thumbnail_of(frame_of({two}, {grey32f, {2, 1}}));
  EXPECT_EQ(tiny.means.front(), 0.25);
  EXPECT_EQ(tiny.means.back(), 7);

  cv::Mat_<double> ramp(2, 4096);
  for (int x = 0; x < ramp.cols; ++x) {
    ramp.col(x) = x;
  }
  const LumaThumbnail wide = thumbnail_of(frame_of({ramp}, {grey32f, {4096, 2}}));
  EXPECT_NEAR(wide.means.front(), 63.5, 0.51);
  EXPECT_NEAR(wide.means.back(), 4095 - 63.5, 0.51);
}

INSTANTIATE_TEST_SUITE_P(Each, FrameAnalyses, backends_without_gl(), backend_name);

}  // namespace
}  // namespace blitlens::test
