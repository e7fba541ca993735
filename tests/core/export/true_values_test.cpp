// Checks that an export keeps the source's samples and tags, with ffmpeg as the outside reader.
#include <limits>
#include <random>

#include <gmock/gmock.h>

#include "core/media/io/ffmpeg.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

template <class Sample>
std::string bytes_from(const std::vector<Sample>& samples) {
  return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)};
}

template <class Sample>
std::vector<Sample> samples_from(const std::string& bytes) {
  std::vector<Sample> samples(bytes.size() / sizeof(Sample));
  std::copy_n(bytes.data(), samples.size() * sizeof(Sample),
              reinterpret_cast<char*>(samples.data()));
  return samples;
}

Input raw_frames(const std::string& format, Size size, const std::string& bytes) {
  static int count = 0;
  Input input(write_file(fmt::format("true-values/{}.raw", ++count), bytes));
  input.raw = {size, format};
  return input;
}

/// One frame of random codes. In YUV, most of them lie outside the RGB cube.
Input raw_noise(const std::string& format, Size size = {18, 16}) {
  const int depth = av_pix_fmt_desc_get(av_get_pix_fmt(format.c_str()))->comp[0].depth;
  const std::size_t bytes = frame_bytes({size, format});
  std::vector<std::uint16_t> words((bytes + 1) / 2);
  std::mt19937 random(depth);
  for (std::uint16_t& word : words) {
    word = static_cast<std::uint16_t>(random() % (1U << (depth == 8 ? 16 : depth)));
  }
  return raw_frames(format, size, bytes_from(words).substr(0, bytes));
}

/// What ffprobe says about the stream and its first frame, as lines of key=value.
std::string report_by_ffprobe(const std::filesystem::path& file) {
  return run("ffprobe -v error -read_intervals %+#1 -show_streams -show_frames " + quoted(file))
      .out;
}

std::ptrdiff_t line_count(const std::string& text) {
  return std::ranges::count(text, '\n');
}

TEST(ExportSamples, LosslessCodecsGiveThemBackBitForBit) {
  struct Case {
    std::string format;
    const char* name;
    Size size{18, 16};
  };
  for (const auto& [format, name, size] : std::vector<Case>{{"gray16le", "a.mkv"},
                                                            {"yuv420p10le", "a.mkv", {64, 64}},
                                                            {"yuv420p", "a.mkv", {67, 69}},
                                                            {"nv12", "a.mkv"},
                                                            {"yuv411p", "a.mkv", {20, 8}},
                                                            {"yuva422p10le", "a.mkv"},
                                                            {"gbrp12le", "a.mkv"},
                                                            {"rgb24", "a.mkv"},
                                                            {"gray16le", "a.png"},
                                                            {"ya8", "a.png"},
                                                            {"rgba64le", "a.png"},
                                                            {"rgb48le", "a.tif"},
                                                            {"rgba", "a.tif"}}) {
    SCOPED_TRACE(format + " as " + name);
    const Input input = raw_noise(format, size);
    const bool is_video = std::string_view(name) == "a.mkv";
    const Exported exported =
        export_to(name, {.input = input, .encoding = {is_video ? "ffv1" : ""}});
    EXPECT_TRUE(bytes_by_ffmpeg(exported.path, "-pix_fmt " + format) == read_file(input.path));
    EXPECT_EQ(exported.notices, "");
  }
}

TEST(ExportSamples, FloatsKeepNanInfinityAndAnyValue) {
  using Limits = std::numeric_limits<float>;
  const std::string bytes = bytes_from<float>(
      {0, 0.06F, 7.5F, -3, Limits::quiet_NaN(), 1e30F, Limits::infinity(), -0.0F, 1, 2, 3, 1e-30F});
  for (const auto& [format, size] : {std::pair("grayf32le", Size{4, 3}), {"gbrapf32le", {3, 1}}}) {
    const Exported tiff = export_to("floats.tiff", {.input = raw_frames(format, size, bytes)});
    EXPECT_EQ(tiff.notices, "");
    // FFmpeg 5.1 reads no float TIFF, so it gets that file's samples as OpenEXR.
    EXPECT_TRUE(bytes_by_ffmpeg(export_to("floats.exr", {.input = tiff.path}).path) == bytes)
        << format;
  }
  const Exported png = export_to("floats.png", {.input = raw_frames("grayf32le", {4, 3}, bytes)});
  EXPECT_THAT(samples_from<std::uint16_t>(bytes_by_ffmpeg(png.path, "-pix_fmt gray16le")),
              ElementsAre(0, 3932, 65535, 0, 0, 65535, 65535, 0, 65535, 65535, 65535, 0));
  EXPECT_THAT(png.notices, HasSubstr("floats are reduced to 16 bits, which clips"));
  EXPECT_EQ(line_count(png.notices), 1);
}

TEST(ExportSamples, ReachALossyEncoderWithoutATripThroughRgb) {
  for (const char* format : {"yuv420p10le", "yuv422p", "yuv444p"}) {
    const Input input = raw_noise(format);
    const Exported exported = export_to("qp0.mp4", {.input = input, .encoding = {.qp = 0}});
    EXPECT_TRUE(bytes_by_ffmpeg(exported.path) == read_file(input.path)) << format;
    EXPECT_THAT(exported.notices, HasSubstr("many players and browsers cannot decode"));
  }
  const Input deep =
      raw_frames("yuv420p10le", {2, 2}, bytes_from<std::uint16_t>({4, 64, 941, 1023, 0, 1000}));
  const Exported reduced =
      export_to("8.mp4", {.input = deep, .encoding = {.qp = 0, .pixel_format = "I420"}});
  EXPECT_THAT(samples_from<std::uint8_t>(bytes_by_ffmpeg(reduced.path)),
              ElementsAre(1, 16, 235, 255, 0, 250));
  EXPECT_EQ(reduced.notices, "10-bit samples are reduced to 8 bits\n");
}

TEST(ExportSamples, AreTurnedUprightWithoutLoss) {
  const auto clip = rotated_clip(
      "true-turned.mp4",
      export_to("turn.mp4", {.input = raw_noise("yuv420p10le"), .encoding = {.qp = 0}}).path, 90);
  const std::string expected = bytes_by_ffmpeg(clip);
  ASSERT_EQ(expected.size(), 18 * 16 * 3);
  EXPECT_TRUE(bytes_by_ffmpeg(
                  export_to("turned.mkv", {.input = clip, .encoding = {"ffv1"}}).path) == expected);
}

TEST(ExportSamples, ThoseThatTheFiltersDoNotChangeStay) {
  for (const char* format : {"yuv420p", "yuv422p10le", "gray12le", "gbrp10le"}) {
    const Input input = raw_noise(format);
    const Exported exported =
        export_to("twice.mkv", {.input = input,
                                .encoding = {"ffv1"},
                                .filters = {Filter::parse("invert"), Filter::parse("invert")}});
    EXPECT_TRUE(bytes_by_ffmpeg(exported.path) == read_file(input.path)) << format;
  }
  const Exported inverted = export_to(
      "once.png",
      {.input = raw_frames("gray16le", {3, 1}, bytes_from<std::uint16_t>({0, 291, 65534})),
       .filters = {Filter::parse("invert")}});
  EXPECT_THAT(samples_from<std::uint16_t>(bytes_by_ffmpeg(inverted.path, "-pix_fmt gray16le")),
              ElementsAre(65535, 65244, 1));
}

TEST(ExportFormat, TheDefaultLosesLeastAndEachReductionHasOneNotice) {
  struct Case {
    const char* source;
    const char* codec;
    const char* format;
    std::vector<const char*> notices;
  };
  for (const auto& [source, codec, format, notices] : std::vector<Case>{
           {"gray", "h264", "yuv420p", {}},
           {"gray16le", "h264", "yuv420p", {"16-bit samples are reduced to 8 bits; FFV1 keeps"}},
           {"gray16le", "hevc", "gray12le", {"reduced to 12 bits"}},
           {"rgba", "h264", "yuv420p", {"RGB is reduced to YUV 4:2:0", "alpha is left out"}},
           {"rgb48le", "hevc", "yuv420p10le", {"reduced to 10 bits", "RGB is reduced"}},
           {"yuv444p12le", "hevc", "yuv444p12le", {}},
           {"yuv411p", "h264", "yuv420p", {"YUV 4:1:1 is reduced to YUV 4:2:0"}},
           {"yuv420p10le", "png", "rgb48be", {}},
           {"gray10le", "png", "gray16be", {"scaled up to 16 bits"}}}) {
    SCOPED_TRACE(fmt::format("{} as {}", source, codec));
    const Exported exported = export_to(codec == std::string_view("png") ? "b.png" : "b.mkv",
                                        {.input = raw_noise(source), .encoding = {codec}});
    std::string written(frames_of(exported.path).at(0).coding.pixel_format);
    std::erase(written, 'j');  // FFmpeg's mark for full range
    EXPECT_EQ(written, format);
    EXPECT_EQ(line_count(exported.notices), std::ssize(notices)) << exported.notices;
    for (const char* notice : notices) {
      EXPECT_THAT(exported.notices, HasSubstr(notice));
    }
  }
  const Input opaque = raw_frames("rgba", {2, 2}, std::string(16, '\xff'));
  EXPECT_THAT(export_to("opaque.mp4", {.input = opaque}).notices, Not(HasSubstr("alpha")));
  const auto photo = make_clip("true-photo.jpg", test_source(16, 16, 1) + "-pix_fmt yuvj444p");
  EXPECT_THAT(export_to("photo.mp4", {.input = photo}).notices,
              HasSubstr("4:4:4 is reduced to YUV 4:2:0"));
}

TEST(ExportHdr, KeepsItsSignalTagsAndMetadata) {
  const auto clip = make_clip(
      "true-hdr.mp4",
      test_source(64, 64, 2) +
          "-vf "
          "format=yuv420p10le,setparams=colorspace=bt2020nc:color_trc=smpte2084:color_primaries="
          "bt2020 "
          "-c:v libx265 -x265-params 'max-cll=600,200:master-display=G(13250,34500)B(7500,3000)"
          "R(34000,16000)WP(15635,16450)L(10000000,1)'");
  const auto has_tags =
      AllOf(HasSubstr("pix_fmt=yuv420p10le"), HasSubstr("color_transfer=smpte2084"),
            HasSubstr("color_primaries=bt2020"), HasSubstr("color_space=bt2020nc"),
            HasSubstr("max_content=600\nmax_average=200"));
  // Through FFV1 the metadata is only in the container, and in a raw stream only in the bitstream.
  const Exported lossless = export_to("hdr.mkv", {.input = clip, .encoding = {"ffv1"}});
  EXPECT_THAT(report_by_ffprobe(lossless.path), has_tags);
  const Exported raw = export_to("hdr.hevc", {.input = lossless.path});
  EXPECT_THAT(
      report_by_ffprobe(raw.path),
      AllOf(has_tags, HasSubstr("red_x=34000/50000\nred_y=16000/50000\ngreen_x=13250/50000"),
            HasSubstr("min_luminance=1/10000\nmax_luminance=10000000/10000")));
  EXPECT_EQ(lossless.notices + raw.notices, "");

  const Image shown = as_seen(frames_of(clip).at(0));
  const Exported png = export_to("hdr.png", {.input = clip, .to = 0});
  EXPECT_THAT(read_file(png.path),
              HasSubstr(std::string("cICP\x09\x10\x00\x01\x4d\x23\x23\xfe", 12)));
  EXPECT_THAT(png.notices, HasSubstr("PQ HDR signal is kept"));
  EXPECT_THAT(export_to("hdr.avi", {.input = clip}).notices,
              HasSubstr(".avi has no tag for PQ HDR"));

  const Exported mapped =
      export_to("sdr.png", {.input = clip, .encoding = {.tone_map = true}, .to = 0});
  EXPECT_LT(mean_difference(as_seen(frames_of(mapped.path).at(0)), shown), 1);
  EXPECT_EQ(mapped.notices, "PQ HDR is tone-mapped to SDR\n10-bit samples are reduced to 8 bits\n");
  EXPECT_THAT(
      report_by_ffprobe(export_to("sdr.mp4", {.input = clip, .encoding = {.tone_map = true}}).path),
      AllOf(HasSubstr("pix_fmt=yuv420p\n"), HasSubstr("color_primaries=bt709"),
            Not(HasSubstr("max_content"))));
}

TEST(ExportFields, KeepTheirOrderAndTheirOwnChroma) {
  // Even rows are red and odd rows blue, and so are the rows of chroma.
  const std::string fields =
      "-f lavfi -i nullsrc=s=32x32:d=0.12 -vf \"format=yuv420p,geq=lum='81-40*mod(Y,2)':"
      "cb='90+150*mod(Y,2)':cr='240-130*mod(Y,2)',setfield=bff\" -c:v libx264 -qp 0 -flags +ildct";
  const auto clip = make_clip("true-fields.h264", fields);
  const std::string samples = bytes_by_ffmpeg(clip);
  ASSERT_EQ(samples.size(), 3 * 32 * 32 * 3 / 2);
  for (const EncodingOptions& options : {EncodingOptions{"ffv1"}, {.codec = "h264", .qp = 0}}) {
    const Exported exported = export_to("fields.mkv", {.input = clip, .encoding = options});
    EXPECT_THAT(
        report_by_ffprobe(exported.path),
        AllOf(HasSubstr("interlaced_frame=1\ntop_field_first=0"), HasSubstr("field_order=bb")));
    EXPECT_TRUE(bytes_by_ffmpeg(exported.path) == samples) << options.codec;
    EXPECT_EQ(exported.notices, "");
  }
  const Exported narrowed =
      export_to("narrow.mkv", {.input = clip, .encoding = {.codec = "ffv1", .size = Size{16, 32}}});
  const Image image = as_seen(frames_of(narrowed.path).at(0));
  EXPECT_THAT(image.pixel({8, 14}),
              ElementsAre(testing::Gt(250), testing::Lt(4), testing::Lt(4), 255));
  EXPECT_THAT(image.pixel({8, 15}),
              ElementsAre(testing::Lt(4), testing::Lt(4), testing::Gt(250), 255));

  const Exported scaled = export_to("low.mp4", {.input = clip, .encoding = {.size = Size{16, 16}}});
  EXPECT_THAT(scaled.notices, HasSubstr("the interlacing is lost"));
  EXPECT_EQ(frames_of(scaled.path).at(0).coding.scan, Scan::progressive);
  EXPECT_THAT(export_to("fields.hevc", {.input = clip}).notices, HasSubstr("coded as progressive"));
}

TEST(ExportProfile, IsKeptWhereTheFileHasAPlaceForIt) {
  std::string header(132, '\0');
  header.replace(0, 24, std::string("\0\0\0\x84none\4\0\0\0mntrRGB XYZ ", 24))
      .replace(36, 4, "acsp");
  Frame frame = frames_of(raw_noise("rgb24")).at(0);
  const IccProfile profile{
      std::make_shared<std::vector<std::uint8_t>>(header.begin(), header.end())};
  frame.format().colour.icc_profile = profile;
  for (const std::string extension : {"png", "tif", "mp4", "mkv"}) {
    const auto path = fresh("profile." + extension);
    FrameWriter writer(path, {.pixel_format = extension[0] == 'm' ? "yuv444p" : ""});
    writer.write(frame);
    writer.finish();
    const bool is_kept = extension != "mkv";
    EXPECT_EQ(report_by_ffprobe(path).find("side_data_type=ICC ") != std::string::npos, is_kept)
        << extension;
    EXPECT_EQ(std::ranges::count_if(writer.take_notices(),
                                    [](const std::string& notice) {
                                      return notice.starts_with("the ICC profile is left out");
                                    }),
              is_kept ? 0 : 1)
        << extension;
  }
}

TEST(ExportAsShown, UsesTheDisplayRangeAndTheColourMap) {
  const Input input =
      raw_frames("gray16le", {4, 1},
                 bytes_from<std::uint16_t>({7, 7, 7, 7, 500, 600, 1000, 1010, 0, 502, 1008, 2000}));
  const auto exported = [&](const std::string& options, const char* format) {
    const auto path = fresh("shown.mkv");
    const Outcome outcome = blitlens(fmt::format("export {} --raw-size 4x1 --raw-format gray16le "
                                                 "--codec ffv1 --strategy cpu-upload -o {} {}",
                                                 quoted(input.path), quoted(path), options),
                                     no_gpu_api);
    EXPECT_THAT(outcome.err, HasSubstr("16-bit samples are reduced to 8 bits\n"));
    return samples_from<std::uint8_t>(bytes_by_ffmpeg(path, fmt::format("-pix_fmt {}", format)));
  };
  // The range comes from the first frame that is not flat, and is then held.
  EXPECT_THAT(exported("--display-range Auto", "gray"),
              ElementsAre(0, 0, 0, 0, 0, 50, 250, 255, 0, 1, 254, 255));
  // Viridis ends at (253, 231, 37).
  EXPECT_THAT(
      exported("--display-range -1..0 --colormap Viridis --exposure '0 EV' --to 0 --size 1x1",
               "rgb24"),
      ElementsAre(testing::Ge(250), testing::AllOf(testing::Ge(228), testing::Le(234)),
                  testing::Lt(42)));
}

TEST(ExportedValues, AreLinearLightInOpenExrIfTheyAreShown) {
  const Input codes = raw_frames("gray16le", {3, 1}, bytes_from<std::uint16_t>({0, 500, 1000}));
  const Exported exported =
      export_to("shown.exr", {.input = codes, .encoding = {.display = {ValueRange{0, 1000}}}});
  EXPECT_THAT(samples_from<float>(bytes_by_ffmpeg(exported.path)),
              ElementsAre(0, testing::FloatNear(0.214F, 0.003F), 1));
  EXPECT_THAT(exported.notices, Not(HasSubstr("no tag")));
}

TEST(ExportedValues, KeepEachFieldsChromaThroughAFilter) {
  const auto clip =
      make_clip("red and blue fields.mkv",
                "-f lavfi -i color=s=32x32,format=yuv420p,geq=lum='if(mod(Y\\,2)\\,41\\,81)':"
                "cb='if(mod(Y\\,2)\\,240\\,90)':cr='if(mod(Y\\,2)\\,110\\,240)' "
                "-vf setfield=tff -frames:v 1 -c:v ffv1");
  const Exported exported = export_to(
      "fields.mkv",
      {.input = {clip}, .encoding = {.codec = "ffv1"}, .filters = {Filter::parse("threshold")}});
  const Image seen = as_seen(frames_of({exported.path}).at(0));
  const auto is_high = testing::Ge(253);
  const auto is_low = testing::Le(2);
  EXPECT_THAT(seen.pixel({9, 8}), ElementsAre(is_high, is_low, is_low, 255));
  EXPECT_THAT(seen.pixel({9, 9}), ElementsAre(is_low, is_low, is_high, 255));
}

TEST(ExportedValues, HaveNoFalseEdgesFromSubsampledChroma) {
  const auto clip =
      make_clip("chroma ramp.mkv",
                "-f lavfi -i color=s=32x16,format=yuv420p,geq=lum=128:cb=100+3*X:cr=128 "
                "-frames:v 1 -c:v ffv1");
  const Exported exported = export_to("flat.mkv", {.input = {clip},
                                                   .encoding = {.codec = "ffv1"},
                                                   .filters = {Filter::parse("laplacian:gain=8")}});
  const Image seen = as_seen(frames_of({exported.path}).at(0));
  EXPECT_LE(seen.pixel({15, 8})[2], 10);  // repeated chroma would give 48
}

}  // namespace
}  // namespace blitlens::test
