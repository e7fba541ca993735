// WebM, GIF and JPEG, as ffmpeg reads them back.
#include <gmock/gmock.h>

#include "core/export/encoder_input.hpp"
#include "core/image/mat.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

double mean_byte_difference(const std::string& one, const std::string& other) {
  EXPECT_EQ(one.size(), other.size());
  const auto bytes_in = [](const std::string& text) {
    return std::vector<std::uint8_t>(text.begin(), text.end());
  };
  return cv::norm(bytes_in(one), bytes_in(other), cv::NORM_L1) / static_cast<double>(one.size());
}

Input rgba_frames(const std::string& name, Size size, const std::string& bytes, Ratio rate) {
  Input input(write_file(name, bytes));
  input.raw = {size, "rgba"};
  input.rate = rate;
  return input;
}

/// Frames of 16x2 in which a bar moves, and whose few colours change as time goes on.
std::string moving_bar(int frames, bool is_transparent_around) {
  std::string bytes;
  for (int frame = 0; frame < frames; ++frame) {
    for (int pixel = 0; pixel < 32; ++pixel) {
      const auto level = static_cast<char>(frame / 50 * 40);
      const std::string around = is_transparent_around && frame > 0
                                     ? std::string(4, 0)
                                     : std::string{0, level, 90, '\xff'};
      bytes += pixel % 16 == frame % 16 ? std::string{'\xff', 0, level, '\xff'} : around;
    }
  }
  return bytes;
}

/// Each frame's delay in centiseconds, read from the file's graphic control extensions.
std::vector<int> gif_delays(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  const std::string control = "\x21\xF9\x04";
  std::vector<int> delays;
  for (std::size_t at = bytes.find(control); at != std::string::npos;
       at = bytes.find(control, at + 1)) {
    delays.push_back(static_cast<std::uint8_t>(bytes.at(at + 4)));
  }
  return delays;
}

TEST(ExportWebm, IsVp9WithTheSourcesColourAndTimes) {
  const Exported webm = export_to("small.webm", {.input = small_clip()});
  EXPECT_EQ(webm.notices, "");
  EXPECT_THAT(probe(webm.path, "stream=codec_name,pix_fmt,color_range,color_space"),
              ElementsAre("vp9,yuv420p,tv,bt709"));
  EXPECT_EQ(packet_times(webm.path), packet_times(small_clip()));
  const std::string source = bytes_by_ffmpeg(small_clip());
  EXPECT_LT(mean_byte_difference(bytes_by_ffmpeg(webm.path), source), 3);
  EXPECT_TRUE(bytes_by_ffmpeg(
                  export_to("exact.webm", {.input = small_clip(), .encoding = {.qp = 0}}).path) ==
              source);
}

TEST(ExportWebm, KeepsAlphaAtAnOddSize) {
  std::string bytes;
  for (int pixel = 0; pixel < 17 * 9; ++pixel) {
    bytes += {100, 50, 20, static_cast<char>(pixel)};
  }
  const Exported webm = export_to(
      "alpha.webm",
      {.input = rgba_frames("alpha.raw", {17, 9}, bytes, {25, 1}), .encoding = {.qp = 0}});
  // FFmpeg's own VP9 decoder ignores alpha.
  const std::string decoded = run("ffmpeg -v error -c:v libvpx-vp9 -i " + quoted(webm.path) +
                                  " -pix_fmt rgba -f rawvideo -")
                                  .out;
  ASSERT_EQ(decoded.size(), bytes.size());
  for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4) {
    EXPECT_EQ(decoded[alpha], bytes[alpha]);
  }
}

TEST(ExportGif, LoopsAndKeepsFewColoursExactAcrossPalettes) {
  constexpr int frames = 270;  // more than share one palette
  const std::string bytes = moving_bar(frames, false);
  const Exported gif =
      export_to("bar.gif", {.input = rgba_frames("bar.raw", {16, 2}, bytes, {30000, 1001})});
  EXPECT_EQ(gif.notices, "");
  EXPECT_TRUE(bytes_by_ffmpeg(gif.path, "-fps_mode passthrough -pix_fmt rgba") == bytes);
  EXPECT_THAT(read_file(gif.path), HasSubstr(std::string("NETSCAPE2.0\3\1\0\0", 15)));

  const std::vector<int> delays = gif_delays(gif.path);
  ASSERT_EQ(delays.size(), frames);
  for (int frame = 0, end = 0; frame < frames; ++frame) {
    end += delays[frame];
    EXPECT_NEAR(end, (frame + 1) * 100.1 / 30, 0.51) << frame;
  }
}

TEST(ExportGif, DropsWhatBrowsersWouldSlowDownAndKeepsTheLength) {
  const Exported gif = export_to(
      "fast.gif", {.input = rgba_frames("fast.raw", {16, 2}, moving_bar(60, false), {60, 1})});
  EXPECT_EQ(gif_delays(gif.path), std::vector(50, 2));
  EXPECT_EQ(gif.report.frames, 50);
  EXPECT_THAT(gif.notices, HasSubstr("at most 50 a second"));
}

TEST(ExportGif, KeepsTransparencyWithoutTrails) {
  const std::string bytes = moving_bar(4, true);
  const Exported gif =
      export_to("clear.gif", {.input = rgba_frames("clear.raw", {16, 2}, bytes, {10, 1})});
  EXPECT_EQ(gif.notices, "");
  EXPECT_THAT(
      export_to("faint.gif", {.input = rgba_frames("faint.raw", {1, 1}, "abcd", {10, 1})}).notices,
      HasSubstr("either opaque or transparent"));
  const std::string decoded = bytes_by_ffmpeg(gif.path, "-fps_mode passthrough -pix_fmt rgba");
  ASSERT_EQ(decoded.size(), bytes.size());
  for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4) {
    EXPECT_EQ(decoded[alpha], bytes[alpha]) << alpha / 4;
  }
}

TEST(ExportGif, HasAPaletteMadeForThePicture) {
  const auto gif = export_to("small.gif", {.input = small_clip()}).path;
  // FFmpeg's fixed palette of 3:3:2 bits is off by more than 10 levels.
  EXPECT_LT(mean_difference(as_seen(frames_of(gif).at(7)), as_seen(frames_of(small_clip()).at(7))),
            4);
}

TEST(ExportJpeg, HasJpegsRangeAndMatrixWhateverTheSourceHas) {
  const auto clip =
      make_clip("jpeg-709.mkv",
                "-f lavfi -i color=s=33x17:d=0.12,format=yuv444p,geq=lum=90+N:cb=90:cr=200,"
                "setparams=colorspace=bt709:range=tv -c:v ffv1");
  const Image source = as_seen(frames_of(clip).at(2));
  const std::string expected(source.bytes().begin(), source.bytes().end());
  for (const char* format : {"yuv444p", "yuv420p"}) {
    const auto folder = export_to(fmt::format("{}/%02d.jpg", format),
                                  {.input = clip, .encoding = {.pixel_format = format}, .from = 1})
                            .path.parent_path();
    EXPECT_THAT(names_in_folder(folder), ElementsAre("01.jpg", "02.jpg"));
    EXPECT_LT(mean_byte_difference(bytes_by_ffmpeg(folder / "02.jpg", "-pix_fmt rgba"), expected),
              1.5)
        << format;
  }
}

TEST(ExportJpeg, QualityTradesSizeAndGreyStaysGrey) {
  const auto saved_at = [](int quality) {
    return export_to(fmt::format("q{}.jpeg", quality),
                     {.input = small_clip(), .encoding = {.quality = quality}, .to = 0})
        .path;
  };
  const Image source = as_seen(frames_of(small_clip()).at(0));
  const auto best = saved_at(100);
  const auto poor = saved_at(20);
  EXPECT_GT(file_size(best), 2 * file_size(poor));
  EXPECT_LT(mean_difference(as_seen(frames_of(best).at(0)), source),
            mean_difference(as_seen(frames_of(poor).at(0)), source));

  Input grey(write_file("grey.raw", std::string(64, 10)));
  grey.raw = {{8, 8}, "gray"};
  EXPECT_EQ(bytes_by_ffmpeg(export_to("grey.jpg", {.input = grey}).path), std::string(64, 10));
}

TEST(ExportHdr, IsToneMappedForFormatsThatHaveNoColourTags) {
  const Image expected =
      as_seen(frames_of(export_to("mapped.png",
                                  {.input = pq_clip(), .encoding = {.tone_map = true}, .to = 0})
                            .path)
                  .at(0));
  for (const char* name : {"mapped.jpg", "mapped.gif"}) {
    const Exported exported = export_to(name, {.input = pq_clip(), .to = 0});
    EXPECT_THAT(exported.notices, HasSubstr("tone-mapped to SDR"));
    EXPECT_LT(mean_difference(as_seen(frames_of(exported.path).at(0)), expected), 4) << name;
  }
}

TEST(ExportRegion, OnlyItsOwnSamplesChangeOnTheWayToALossyEncoder) {
  const StreamSource source{{Filter::parse("invert:region=4x4+2+2")}};
  Processor processor;
  processor.configure_for_memory(&cpu_backend, source.filters);
  const Frame frame = next_frame({yuv420p, {16, 16}});
  EncoderInput input(processor,
                     shape_for({frame, true, processor.result_format(frame.format())}, source,
                               encoding_for("a.mp4", {})),
                     Memory::host);
  const ffmpeg::FramePtr sent = input.make_frame(frame);
  cv::Mat changed = as_mat(planes_of<HostAddress>(*sent, frame.format()), 0) !=
                    as_mat(std::get<HostPicture>(frame.picture), 0);
  EXPECT_GT(cv::countNonZero(changed), 8);
  changed(cv::Rect(2, 2, 4, 4)) = 0;
  EXPECT_EQ(cv::countNonZero(changed), 0);
}

TEST(ExportRegion, LimitedRangeGreyStaysExactOutsideIt) {
  const auto clip = make_clip("region-grey.mkv",
                              test_source(16, 16, 1) + "-pix_fmt gray -color_range tv -c:v ffv1");
  const auto path = export_to("grey.mkv", {.input = clip,
                                           .encoding = {"ffv1"},
                                           .filters = {Filter::parse("invert:region=16x4+0+0")}})
                        .path;
  const std::string before = bytes_by_ffmpeg(clip);
  const std::string after = bytes_by_ffmpeg(path);
  EXPECT_NE(after.substr(0, 64), before.substr(0, 64));
  EXPECT_EQ(after.substr(64), before.substr(64));
}

TEST(ExportRegion, EveryFormatThatIsKeptStaysExactOutsideIt) {
  for (const auto& [format, tags] :
       std::to_array<std::pair<std::string, std::string>>({{"yuv411p", ""},
                                                           {"yuv410p", ""},
                                                           {"yuv440p", ""},
                                                           {"yuva420p", ""},
                                                           {"gbrp10le", ""},
                                                           {"gray12le", ""},
                                                           {"ya8", ""},
                                                           {"yuv420p10le", "pq"},
                                                           {"yuv444p", "hlg"}})) {
    SCOPED_TRACE(format);
    const RawFormat raw{{32, 16}, format};
    std::string samples(frame_bytes(raw), 0);
    cv::Mat noise(1, static_cast<int>(samples.size()), CV_8U, samples.data());
    cv::RNG().fill(noise, cv::RNG::UNIFORM, 0, 256);
    if (format.ends_with("le")) {
      cv::Mat pairs = noise.reshape(2);
      pairs &= cv::Scalar(255, 3);
    }
    ExportSetup setup{.input = write_file("region.raw", samples), .encoding = {"ffv1"}};
    setup.input.raw = raw;
    if (!tags.empty()) {
      setup.colour = {.matrix = Matrix::ictcp,
                      .transfer = tags == "pq" ? Transfer::pq : Transfer::hlg};
    }
    const Frame before = frames_of(export_to("whole.mkv", setup).path).at(0);
    setup.filters = {Filter::parse("gaussian:region=8x4+4+4"),
                     Filter::parse("invert:region=4x4+8+4")};
    const Frame after = frames_of(export_to("region.mkv", setup).path).at(0);
    ASSERT_EQ(after.coding.pixel_format, format);
    ASSERT_EQ(after.format(), before.format());
    for (int plane = 0; plane < before.format().pixel.plane_count(); ++plane) {
      cv::Mat change;
      cv::absdiff(as_mat(std::get<HostPicture>(before.picture), plane),
                  as_mat(std::get<HostPicture>(after.picture), plane), change);
      EXPECT_TRUE(plane > 0 || cv::norm(change) > 0);
      const int across = 32 / change.cols;
      const int down = 16 / change.rows;
      change(cv::Rect(4 / across, 4 / down, 8 / across, 4 / down)) = cv::Scalar::all(0);
      EXPECT_EQ(cv::norm(change), 0) << "plane " << plane;
    }
  }
}

TEST(ExportKernels, LossyEightBitVideoIsFilteredInEightBits) {
  const Frame frame = next_frame({yuv420p, {16, 16}});
  const auto runs_in_floats = [&](const char* name, const EncodingOptions& options) {
    return shape_for({frame, true, working_format_for(frame.format())},
                     {{Filter::parse("gaussian")}}, encoding_for(name, options))
        .keeps_yuv;
  };
  for (const char* name : {"a.mp4", "a.mkv", "a.webm", "a.gif", "a.jpg"}) {
    EXPECT_FALSE(runs_in_floats(name, {})) << name;
  }
  EXPECT_TRUE(runs_in_floats("a.mkv", {"ffv1"}));
}

}  // namespace
}  // namespace blitlens::test
