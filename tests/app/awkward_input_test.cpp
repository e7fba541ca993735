// Tests damaged files, unusual encodings and file names, and a locale with a decimal comma.
#include <QImage>
#include <nlohmann/json.hpp>

#include "core/export/exporter.hpp"
#include "core/filters/preset.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/german.hpp"
#include "tests/support/program.hpp"
#include "ui/session/display.hpp"

namespace blitlens::test {
namespace {

/// A kernel saved as on Windows (BOM and CRLF). It fills the frame with a grey computed from a
/// float literal and a parameter.
constexpr auto windows_kernel =
    "\xef\xbb\xbf// param lines add sliders, é\r\n"
    "// param gain 0.5 0 4.5\r\n"
    "#define LEVEL \\\r\n 40.5f\r\n"
    "kernel void filter(global const uchar* src, int src_pitch, global uchar* dst, int "
    "dst_pitch,\r\n"
    "                   int width, int height, int frame, float gain) {\r\n"
    "  const int x = get_global_id(0), y = get_global_id(1);\r\n"
    "  if (x < width && y < height) vstore4((uchar4)((uchar)(LEVEL * gain)), x, dst + y * "
    "dst_pitch);\r\n"
    "}\r\n";

std::filesystem::path windows_preset() {
  write_file("mes filtres/noyau gris é.cl", windows_kernel);
  return write_file("mes filtres/réglage 1.json",
                    "\xef\xbb\xbf{\"version\": 1,\r\n\"filters\": [{\"name\": \"kernel\",\r\n"
                    "\"file\": \"noyau gris é.cl\", \"parameters\": {\"gain\": 2.5}}]}\r\n");
}

TEST(DamagedInput, EveryCommandDoesWhatItCanAndSaysWhereItStops) {
  const auto file = cut_short(make_clip("to-cut.mkv", test_source(64, 48, 50)));
  const int frames = frames_by_ffmpeg(file);
  const std::string warning = fmt::format(
      "cut-to-cut.mkv: it is cut short or damaged, and stops at frame {}\n", frames - 1);
  const auto expect_warning = [&](const std::string& command) {
    const Outcome outcome = blitlens(command + ' ' + quoted(file));
    EXPECT_EQ(outcome.status, 0) << command;
    EXPECT_THAT(outcome.err, testing::EndsWith(warning)) << command;
    return outcome.out;
  };
  const auto info = nlohmann::json::parse(expect_warning("info --json"));
  EXPECT_EQ(info["frames"], frames);
  EXPECT_TRUE(info.contains("damage"));
  expect_warning("snapshot --strategy cpu-upload --frame 3 -o before-cut.png");
  expect_warning("export --strategy cpu-upload -o rescued.mkv");
  EXPECT_EQ(frames_by_ffmpeg(scratch_folder() / "rescued.mkv"), frames);
  expect_failure(
      blitlens("snapshot --strategy cpu-upload --frame 45 -o x.png " + quoted(file)), 1,
      fmt::format("no frame 45; it is cut short or damaged, and stops at frame {}", frames - 1));
}

TEST(AwkwardNames, AreValidInJsonAndAreNeverWrittenUnderAnotherName) {
  const std::string name = "=\"<b>\\\n\xff.png";
  write_file(name, read_file(make_clip("named.png", test_source(16, 16, 1))));
  const Outcome outcome = blitlens("info --json -- " + quoted(std::filesystem::path(name)));
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["file"], "=\"<b>\\\n\uFFFD.png");
  EXPECT_EQ(blitlens("snapshot named.png --frame 0 -o \xfe.png").out, "\xfe.png\n");
  EXPECT_THAT(read_file(scratch_folder() / "\xfe.png"), testing::StartsWith("\x89PNG"));
}

TEST(GermanLocale, TheCommandLineUsesDecimalPointsAndAcceptsFilesFromWindows) {
  const GermanLocaleGuard german;
  const auto row = make_clip("zahl%d.png", test_source(16, 16, 2));
  const std::string input = quoted(row) + " --rate 12.5";
  // With --strategy, `info` starts Qt, which applies the locale.
  EXPECT_THAT(blitlens("info --strategy cpu-upload " + input).out,
              testing::HasSubstr("0.160 s, nominally 12.5 frames/s"));
  const Outcome outcome =
      blitlens("snapshot --frame 0 --strategy opencl-pageable -o grau.png --preset " +
               quoted(windows_preset()) + " " + input);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(QImage((scratch_folder() / "grau.png").c_str()).pixelColor(9, 9).red(), 101);
}

TEST(GermanLocale, TheWindowReadsAndWritesDecimalPoints) {
  if (!ui::has_display()) {
    GTEST_SKIP() << "there is no display";
  }
  const GermanLocaleGuard german;
  const Outcome outcome = run(quoted(built_program_path("blitlens-window-tests")) +
                              " WindowTest numbers_have_a_decimal_point");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

TEST(GermanLocale, TheLibraryReadsAndWritesTheSame) {
  const auto clip = make_clip("gleich.mkv", test_source(64, 48, 3));
  const auto results = [&](const std::string& output) {
    Preset preset = read_preset(windows_preset());
    preset.push_back({Filter::parse("levels:gamma=2.25,brightness=-0.5")});
    const ExportReport report = run_export({.input = clip,
                                            .output = scratch_folder() / output,
                                            .encoding = {.bitrate = parse_bitrate("1.5M")},
                                            .rate = parse_rate("29.97"),
                                            .backend = &cpu_backend,
                                            .filters = {preset.back().filter}})
                                    .value_or(ExportReport{});
    return std::vector{chain_text(enabled_filters(preset)),
                       preset_json(preset, scratch_folder() / "gleich.json"),
                       std::to_string(report.frames),
                       run("ffprobe -v error -show_streams -show_packets " + output).out};
  };
  const auto in_c = results("c.mkv");
  const GermanLocaleGuard german;
  EXPECT_EQ(results("de.mkv"), in_c);
  EXPECT_EQ(parse_rate("29.97"), (Ratio{2997, 100}));
  EXPECT_EQ(parse_rate("29,97"), std::nullopt);
}

}  // namespace
}  // namespace blitlens::test
