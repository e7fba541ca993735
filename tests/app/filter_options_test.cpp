// Tests --filter and --preset by running the built program.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/filters/catalogue.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

TEST(FilterOptions, APresetsEnabledStepsComeBeforeAnyFilter) {
  write_file("look.json", R"({"version": 1, "filters": [{"name": "gaussian", "on": false},
                                             {"name": "sobel", "parameters": {"gain": 0.5}}]})");
  const Outcome outcome =
      blitlens("race --json --frames 3 --strategy cpu-pbo --filter invert --preset look.json " +
               quoted(make_clip("small.png", test_source(64, 48, 1))));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(nlohmann::json::parse(outcome.out).at("filters"),
            nlohmann::json({"sobel:gain=0.5", "invert"}));
}

TEST(FilterOptions, ABadFileIsStatus1AndWrongUsageIs2) {
  write_file("gain.cl", "// param gain 1 0 4\n");
  write_file("back.json", R"({"version": 1, "filters": [{"name": "difference"}]})");
  expect_failure(blitlens("--preset absent.json"), 1, "absent.json: no such file");
  expect_failure(blitlens("--filter kernel:file=absent.cl"), 1, "absent.cl: no such file");
  expect_failure(blitlens("--filter kernel:gain=2"), 2, "kernel needs a file");
  expect_failure(blitlens("--filter kernel:file=gain.cl,gian=2"), 2, "did you mean 'gain'?");
  expect_failure(blitlens("--strategy cuda-textur"), 2, "did you mean 'cuda-texture'?");
  expect_failure(blitlens("--preset back.json --filter difference"), 2, "only one filter");
}

TEST(FilterOptions, HelpListsEveryFilterAndParameter) {
  const std::string help = blitlens("--help").out;
  for (const FilterKind& kind : filter_catalogue()) {
    EXPECT_THAT(help, testing::HasSubstr(fmt::format("\n  {} ", kind.name)));
    for (const Parameter& parameter : kind.parameters) {
      EXPECT_THAT(help, testing::ContainsRegex(parameter.name + " +" + parameter.describe()));
    }
  }
  EXPECT_THAT(help, testing::HasSubstr("tozero_inv; default binary"));
  EXPECT_THAT(help, testing::HasSubstr("// param NAME DEFAULT MIN MAX"));
}

TEST(FilterOptions, SnapshotTakesTheDifferenceFromThePreviousFrame) {
  const std::string clip = quoted(open_gop_clip());
  // Frame 30 is a keyframe, so its previous frame is in another GOP.
  ASSERT_EQ(blitlens("snapshot " + clip + " --frame 29,30 -o plain%d.png").status, 0);
  ASSERT_EQ(
      blitlens("snapshot " + clip + " --frame 70,30 --filter difference -o less%d.png").status, 0);
  const auto levels_in = [](const std::string& file) {
    return run("ffmpeg -v error -i " + file + " -pix_fmt rgb24 -f rawvideo -").out;
  };
  std::string expected = levels_in("plain30.png");
  std::ranges::transform(
      expected, levels_in("plain29.png"), expected.begin(),
      [](unsigned char a, unsigned char b) { return static_cast<char>(std::abs(a - b)); });
  ASSERT_NE(expected.find_first_not_of('\0'), std::string::npos);
  EXPECT_TRUE(levels_in("less30.png") == expected);
}

TEST(FilterOptions, TheRaceChecksADifferenceAndSaysWhatItCannotCheck) {
  write_file("nothing.cl",
             "kernel void filter(global uint* src, int src_pitch, global uint* dst, int dst_pitch, "
             "int w, int h, int frame) { int x = get_global_id(0), y = get_global_id(1); "
             "if (x < w && y < h) dst[y * dst_pitch / 4 + x] = src[y * src_pitch / 4 + x]; }");
  const std::string race = "race " + quoted(open_gop_clip()) +
                           " --frames 2 --filter kernel:file=nothing.cl --filter difference:gain=4";
  const Outcome outcome = blitlens(race + " --strategy auto --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report.at("unchecked_filters").size(), 1);
  EXPECT_THAT(report.at("strategies").at(0).at("id"), testing::StartsWith("opencl-"));
  EXPECT_EQ(report.at("strategies").at(0).at("verified"), true);
  expect_failure(blitlens(race + " --strategy cpu-pbo"), 1, "nothing.cl is an OpenCL kernel");
}

}  // namespace
}  // namespace blitlens::test
