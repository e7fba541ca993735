#include "core/filters/preset.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/base/text_file.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A version 1 preset. Every later release must open this text unchanged.
constexpr auto version_1 = R"({
  "version": 1,
  "filters": [
    {"name": "gaussian", "on": true, "parameters": {"size": 31, "sigma": 0.1}},
    {"name": "kernel", "file": "kernels/édge.cl", "on": false, "parameters": {"gain": 2.5}},
    {"name": "invert", "on": true}
  ]
})";

std::filesystem::path write_kernel(const std::string& name) {
  return write_file(name, "// param gain 1 0 4\n");
}

TEST(Preset, ReadsAndWritesVersion1) {
  const auto kernel = write_kernel("look/kernels/édge.cl");
  const auto path = write_file("look/look.json", version_1);
  const Preset preset = read_preset(path);
  ASSERT_EQ(preset.size(), 3);
  EXPECT_EQ(chain_text(enabled_filters(preset)), "gaussian:size=31,sigma=0.1 invert");
  EXPECT_TRUE(equivalent(preset[1].filter.kernel()->path, kernel));
  EXPECT_THAT(preset[1].filter.values(), ElementsAre(2.5));
  EXPECT_EQ(nlohmann::json::parse(preset_json(preset, path)), nlohmann::json::parse(version_1));
}

TEST(Preset, HasVersion2OnlyIfItHoldsARegion) {
  // The kernel has a param of the same name.
  const auto kernel = write_file("regions/own.cl", "// param region 1 0 4\n");
  const Filter filter =
      Filter::parse("kernel:file=" + kernel.string() + ",region=8x6+4+2,region=+2.5");
  EXPECT_EQ(filter.region(), Rect(4, 2, {8, 6}));
  EXPECT_THAT(filter.values(), ElementsAre(2.5));
  EXPECT_EQ(Filter::parse(filter.spec()).spec(), filter.spec());
  EXPECT_EQ(filter.with_kernel(filter.kernel()), filter);

  const auto path = kernel.parent_path() / "faces.json";
  const std::string text = preset_json({{filter, false}}, path);
  EXPECT_EQ(nlohmann::json::parse(text), R"({"version": 2, "filters": [{"name": "kernel",
      "file": "own.cl", "on": false, "region": "8x6+4+2", "parameters": {"region": 2.5}}]})"_json);
  EXPECT_EQ(parse_preset(text, path).at(0).filter.spec(), filter.spec());

  for (const auto& [step, complaint] :
       {std::pair(R"("region": "8x6")", "box: region must be WxH+X+Y"),
        {R"("region": [4, 2, 8, 6])", "'region' must be a JSON string"},
        {R"("parameters": {"region": "8x6+4+2"})", "'region' belongs beside 'name'"}}) {
    const std::string bad =
        std::string(R"({"version": 2, "filters": [{"name": "box", )") + step + "}]}";
    EXPECT_THAT([&] { parse_preset(bad, path); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(complaint)));
  }
}

TEST(Preset, HoldsEveryFilterAtEitherEndOfItsRanges) {
  for (const auto end : {&Parameter::minimum, &Parameter::maximum}) {
    Preset preset;
    for (const FilterKind& kind : filter_catalogue()) {
      Filter filter(kind);
      for (std::size_t i = 0; i < kind.parameters.size(); ++i) {
        filter.set(i, kind.parameters[i].*end);
      }
      EXPECT_EQ(Filter::parse(filter.spec()), filter);
      preset.push_back({filter});
    }
    const auto path = scratch_folder() / "all.json";
    EXPECT_EQ(read_preset(write_file("all.json", preset_json(preset, path))), preset);
  }
}

TEST(Preset, FindsAKernelFromElsewhereAfterItHasBeenMovedAlone) {
  const auto kernel = write_kernel("apart/edge.cl");
  const std::string json = preset_json({{Filter::parse("kernel:file=" + kernel.string())}},
                                       write_file("presets/first.json", ""));
  const Preset moved = read_preset(write_file("far/away/second.json", json));
  EXPECT_TRUE(equivalent(moved.at(0).filter.kernel()->path, kernel));
}

TEST(Preset, FillsInWhatWasLeftOut) {
  const auto path = write_file("short.json",
                               "\xef\xbb\xbf{\"filters\": [{\"name\": \"gaussian\",\r\n"
                               "\"parameters\": {\"size\": 5.0}}], \"version\": 1}\r\n");
  EXPECT_EQ(read_preset(path), Preset({{Filter::parse("gaussian:size=5")}}));
}

TEST(Preset, TakesCommentsTrailingCommasQuotedNumbersAndAnyCase) {
  const auto kernel = write_kernel("#a/edge.cl");
  const Preset preset = read_preset(write_file("commented.json", R"(// for the night shots
    # by hand
    {"Version": "1", "comment": "\",]", "comment": "two", /* "version": 2, */
     "filters": [{"Name": "Gaussian", "_comment": "soft", "parameters": {"//": "", "SIZE": "5",}},
                 {"name": "Kernel", "file": "#a//edge.cl"},  # the last for now
                 // {"name": "invert"}
    ]})"));
  ASSERT_EQ(preset.size(), 2);
  EXPECT_EQ(preset[0].filter, Filter::parse("gaussian:size=5"));
  EXPECT_TRUE(equivalent(preset[1].filter.kernel()->path, kernel));
}

void expect_bad_preset(const std::string& text, const std::string& cause) {
  const auto path = write_file("wrong.json", text);
  EXPECT_THAT([&] { read_preset(path); },
              ThrowsMessage<BadFile>(HasSubstr("wrong.json: " + cause)));
}

TEST(Preset, NamesTheFileAndWhatIsWrongWithIt) {
  expect_bad_preset("{\n\"version\": 1;}", "it is not JSON: parse error at line 2");
  expect_bad_preset("{} /* ", "a /* comment is not closed");
  expect_bad_preset("[1]", "it is not a preset");
  expect_bad_preset(R"({"version": 3, "steps": 0})", "it is of version 3, and this Blitlens reads");
  expect_bad_preset(R"({"version": "one"})", "'version' must be a JSON number");
  expect_bad_preset(R"({"version": 1, "filters": [{"name": "so\u0000bel"}]})",
                    R"("so\u0000bel" has a NUL character in it)");
  expect_bad_preset(R"({"version": 1, "a\u0000b": 0})", R"("a\u0000b" has a NUL character in it)");
  expect_bad_preset(R"({"version": 1})", "'filters' is missing");
  expect_bad_preset(R"({"version": 1, "filter": []})", "there is no key 'filter' (did you mean");
}

TEST(Preset, AKeyGivenTwiceIsAnError) {
  expect_bad_preset(R"({"version": 1, "filters": [], "filters": []})", "'filters' is given twice");
  for (const auto& [step, cause] : {
           std::pair(R"("name": "box", "parameters": {"size": 3, "size": 5})", "'size'"),
           {R"("name": "box", "parameters": {"size": 3, "Size": 5})", "filter 1: box: 'size'"},
           {R"("name": "box", "Name": "median")", "filter 1: 'name'"},
       }) {
    expect_bad_preset(fmt::format(R"({{"version": 1, "filters": [{{{}}}]}})", step),
                      fmt::format("{} is given twice", cause));
  }
}

TEST(Preset, NamesTheStepThatIsWrong) {
  for (const auto& [step, cause] : {
           std::pair(R"("sobel")", "it must be a JSON object, not a JSON string"),
           {R"({"on": true})", "'name' is missing"},
           {R"({"name": "sobol"})", "there is no filter 'sobol' (did you mean 'sobel'?)"},
           {R"({"name": "sobel", "on": 0})", "'on' must be a JSON boolean, not a JSON number"},
           {R"({"name": "sobel", "gain": 2})", "there is no key 'gain'"},
           {R"({"name": "sobel", "file": "a.cl"})", "only a kernel has a 'file'"},
           {R"({"name": "sobel", "parameters": {"gian": 2}})", "sobel has no parameter 'gian'"},
           {R"({"name": "sobel", "parameters": {"gain": 9}})",
            "sobel: gain must be a number from 0 to 8, not '9'"},
           {R"({"name": "sobel", "parameters": {"gain": null}})",
            "sobel: gain must be a number from 0 to 8, not a JSON null"},
           {R"({"name": "threshold", "parameters": {"type": 1}})",
            "threshold: type must be one of"},
           {R"({"name": "kernel"})", "'file' is missing"},
           {R"({"name": "kernel", "file": "/gone.cl"})", "/gone.cl: no such file"},
       }) {
    expect_bad_preset(
        fmt::format(R"({{"version": 1, "filters": [{{"name": "invert"}}, {}]}})", step),
        fmt::format("filter 2: {}", cause));
  }
}

TEST(Preset, AllowsOnlyOneEnabledTemporalFilter) {
  const auto with_second = [](bool on) {
    return fmt::format(R"({{"version": 1, "filters": [{{"name": "difference"}},
                                                      {{"name": "difference", "on": {}}}]}})",
                       on);
  };
  EXPECT_EQ(read_preset(write_file("two.json", with_second(false))).size(), 2);
  expect_bad_preset(with_second(true), "only one filter that needs the frame before");
}

}  // namespace
}  // namespace blitlens::test
