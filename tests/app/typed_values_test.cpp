// Checks that the command line accepts the common spellings of each value.
#include <nlohmann/json.hpp>

#include "core/base/frame_or_time.hpp"
#include "core/media/encode/encoding.hpp"
#include "core/media/io/input.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

nlohmann::json json_from(const std::string& arguments, const std::string& environment = "") {
  const Outcome outcome = blitlens(arguments + " --json", environment);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

TEST(TypedValues, SizesFormatsRatesAndColours) {
  write_file("typed.yuv", std::string(48, 'x'));
  const auto one = json_from(
      "info typed.yuv --raw-size 8X4 --raw-format I420 --rate '30000 / 1001' --matrix BT709 "
      "--range pc --transfer SMPTE2084 --decoder Software");
  const auto other = json_from(
      "info typed.yuv --raw-size '4 × 8' --raw-format NV12 --rate '50 fps' --matrix Rec.2020 "
      "--range TV --transfer HLG");
  for (const auto& [key, first, second] :
       {std::tuple<const char*, nlohmann::json, nlohmann::json>("width", 8, 4),
        {"pixel_format", "yuv420p", "nv12"},
        {"frame_rate", {30000, 1001}, {50, 1}},
        {"matrix", "bt709", "bt2020"},
        {"range", "full", "limited"},
        {"transfer", "pq", "hlg"}}) {
    EXPECT_EQ(one[key], first);
    EXPECT_EQ(other[key], second);
  }
  expect_failure(blitlens("doctor --device 'CUDA:0, cuda:1'"), 2, "cuda is given twice");
}

TEST(TypedValues, ListsStrategiesAndTheHomeFolder) {
  const std::string clip = quoted(make_clip("typed.mkv", test_source(16, 16, 3)));
  write_file("home/k.cl", "// param gain 1 0 4");
  write_file("home/look.json", R"({"version": 1, "filters": [
      {"name": "kernel", "file": "~/k.cl", "on": false}, {"name": "sobel"}]})");
  const std::string at_home = "HOME=" + quoted(scratch_folder() / "home");
  const Outcome outcome = blitlens(
      "snapshot " + clip + " --frame '1, 2, ' --strategy CPU_Upload --output=~/%d.png", at_home);
  EXPECT_EQ(run("ls home/*.png").out, "home/1.png\nhome/2.png\n") << outcome.err;
  const auto race = json_from("race " + clip +
                                  " --frames 3 --strategy 'CPU-PBO, cpu-upload' --cache '1.5 GB' "
                                  "--preset=~/look.json --filter 'Gaussian: Size = 5, sigma=1'",
                              at_home);
  EXPECT_EQ(race["strategies"].size(), 2);
  EXPECT_EQ(race["cache_mib"], 1536);
  EXPECT_EQ(race["filters"], nlohmann::json({"sobel:gain=1", "gaussian:size=5,sigma=1"}));
  expect_failure(blitlens("--filter kernel:file=~/k.cl,gain=5", at_home), 2,
                 "k.cl: gain must be a number from 0 to 4");
}

TEST(TypedValues, Bitrates) {
  for (const char* text : {"5M", "5Mbps", "5 Mb/s", " 5 Mbit/s ", "5MBPS", "5000 kbps", "5e6",
                           "0.005Gb", "5000000 bit/s", "5\u00a0Mbit"}) {
    EXPECT_EQ(parse_bitrate(text), 5'000'000) << text;
  }
  EXPECT_EQ(parse_bitrate("2Mi"), 2 << 20);
  for (const char* text : {"5 MB/s", "5MB", "2,5M", "M", "5 M M", "-5M", ""}) {
    EXPECT_EQ(parse_bitrate(text), std::nullopt) << text;
  }
}

TEST(TypedValues, Codecs) {
  for (const auto& [typed, codec, choice] : {std::tuple("H264", "h264", EncoderChoice::automatic),
                                             {"H.264", "h264", EncoderChoice::automatic},
                                             {"AVC", "h264", EncoderChoice::automatic},
                                             {" h.265", "hevc", EncoderChoice::automatic},
                                             {"FFV1", "ffv1", EncoderChoice::automatic},
                                             {"x265", "hevc", EncoderChoice::software},
                                             {"H264-NVENC", "h264", EncoderChoice::nvenc}}) {
    const Encoding encoding = encoding_for("out.MKV", {.codec = typed});
    EXPECT_EQ(encoding.codec->name, codec) << typed;
    EXPECT_EQ(encoding.choice, choice) << typed;
  }
}

TEST(TypedValues, DisplayRanges) {
  for (const char* text :
       {"-1.5:4e3", " -1.5 .. +4000", "-1.5-4000", "-1.5, 4000", "-1.5 to 4000"}) {
    EXPECT_EQ(parse_display_range(text).value_or(RangeChoice{}).range, (ValueRange{-1.5, 4000}))
        << text;
  }
  EXPECT_EQ(parse_display_range("AUTO").value_or(RangeChoice{}).fit, RangeFit::always);
  EXPECT_TRUE(parse_display_range("Full"));
  for (const char* text : {"", "5", "5:", "5:5", "9:1", "0:nan", "0:1e39", "1:2:3"}) {
    EXPECT_FALSE(parse_display_range(text)) << text;
  }
}

TEST(TypedValues, PixelFormats) {
  for (const auto& [typed, codec, format] : {std::tuple(" YUV420P10 ", "hevc", "yuv420p10le"),
                                             {"P010", "hevc", "yuv420p10le"},
                                             {"NV12", "h264", "yuv420p"},
                                             {"grey", "ffv1", "gray"},
                                             {"rgb24", "ffv1", "bgr0"}}) {
    const Encoding encoding = encoding_for("out.mkv", {.codec = codec, .pixel_format = typed});
    EXPECT_EQ(encoding.format.value_or(EncoderFormat{}).name, format) << typed;
  }
}

TEST(TypedValues, FramesAndTimes) {
  using namespace std::chrono_literals;
  for (const char* text :
       {"1:23.5", "00:01:23.500", "83.5s", "83.5", " 83500 MS ", "1m 23.5s", "1min23s500ms"}) {
    EXPECT_EQ(parse_frame_or_time(text), FrameOrTime(83'500ms)) << text;
  }
  EXPECT_EQ(parse_frame_or_time("90:00"), parse_frame_or_time("1.5h"));
  EXPECT_EQ(parse_frame_or_time("+010"), FrameOrTime(10));
  for (const char* text :
       {"", "-1", "-1s", "1:60", "1:", ":5", "1::2", "1:2:3:4", "1.5:00", "1s1m", "1m30", "s",
        "1 2", "1e3", "1,5", "5 frames", "1..2", "9999999999s", "99999999999999999999"}) {
    EXPECT_EQ(parse_frame_or_time(text), std::nullopt) << text;
  }
  EXPECT_EQ(time_text(1h + 83'500ms), "1:01:23.500");
}

TEST(TypedValues, Rates) {
  for (const char* text : {"25", " 25 ", "25fps", "25 FPS", "25 Hz", "25p", "PAL", "50 / 2"}) {
    EXPECT_EQ(parse_rate(text), (Ratio{25, 1})) << text;
  }
  for (const char* text : {"fps", "2 5", "25 kHz", "25/", ""}) {
    EXPECT_EQ(parse_rate(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace blitlens::test
