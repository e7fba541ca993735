// --filter and --preset, as a script would use them.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/filters/catalogue.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

TEST(FilterOptions, APresetsStepsThatAreOnComeBeforeAnyFilter) {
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

}  // namespace
}  // namespace blitlens::test
