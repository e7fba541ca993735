#include "core/filters/user_kernels/kernel_file.hpp"

#include <gmock/gmock.h>

#include "core/base/text_file.hpp"
#include "core/filters/filter.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto is_param(const std::string& name, double initial, double minimum, double maximum) {
  return FieldsAre(name, Values::real, initial, minimum, maximum, "", testing::_);
}

TEST(KernelFile, ReadsParamLinesHoweverTheyAreSpacedOrSaved) {
  const std::string text =
      "// param gain 1 0 4\r\n"
      "//\u00a0parameters follow, and this is not one\r\n"
      "// // param old 1 0 2\r"
      "\t//param\tbias  -0.5 -1e1 +.5  // in levels\r\n"
      "int x; // param is a word\r\n"
      "// Param: last 2.f, 2.0f, 2";
  const SharedKernelSource source = read_kernel(write_file("Spaced.CU", "\xef\xbb\xbf" + text));
  EXPECT_EQ(source->language, KernelLanguage::cuda);
  EXPECT_THAT(source->text, testing::StartsWith("// param gain 1 0 4\n// parameters"));
  EXPECT_THAT(source->parameters,
              ElementsAre(is_param("gain", 1, 0, 4), is_param("bias", -0.5, -10, 0.5),
                          is_param("last", 2, 2, 2)));
}

TEST(KernelFile, NamesTheLineAndCauseOfABadParam) {
  for (const auto& [line, cause] : {std::pair("bias 1 0", "a param line is"),
                                    {"bias 1 0 4 5", "a param line is"},
                                    {"bias 0,5 0 4", "'0,5' is not a number"},
                                    {"bias 1", "a param line is"},
                                    {"1 0 4", "a param line is"},
                                    {"float bias 1 0 4", "a param line is"},
                                    {"bias 1 0 4 is added to each level", "a param line is"},
                                    {"bias default=1 min=0 max=4", "'default=1' is not a number"},
                                    {"bias nan 0 4", "'nan' is not a number"},
                                    {"bias 1 0 1e39", "'1e39' is not a number"},
                                    {"bias 5 0 4", "the default of bias, 5, is not from 0 to 4"},
                                    {"gain 1 0 4", "there is a param 'gain' already"},
                                    {"file 1 0 4", "a param cannot be called 'file'"},
                                    {"a=b 1 0 4", "a param's name cannot have"}}) {
    const auto path = write_file("bad.cl", "// param gain 1 0 4\n\n// param " + std::string(line));
    EXPECT_THAT([&] { read_kernel(path); },
                ThrowsMessage<BadFile>(HasSubstr("bad.cl:3: " + std::string(cause))));
  }
}

TEST(KernelFile, ProseMayBeginWithTheWordParam) {
  for (const std::string prose : {"", "lines add sliders", "NAME DEFAULT MIN MAX",
                                  "gain 0 means off", "gain goes from 0 to 4", "2 is the radius"}) {
    EXPECT_THAT(parse_kernel("// param " + prose + "\n// param gain 1 0 4", "a.cl")->parameters,
                ElementsAre(is_param("gain", 1, 0, 4)))
        << prose;
  }
}

TEST(KernelFile, HasAtMost240Params) {
  std::string text;
  for (int i = 0; i < 240; ++i) {
    text += fmt::format("// param p{} 1 0 4\n", i);
  }
  EXPECT_EQ(parse_kernel(text, "a.cl")->parameters.size(), 240);
  EXPECT_THAT([&] { parse_kernel(text + "// param more 1 0 4", "a.cl"); },
              ThrowsMessage<BadFile>(HasSubstr("a.cl:241: this param is beyond the limit of 240")));
}

TEST(KernelFile, SaysWhyItCannotBeRead) {
  run("mkdir folder.cl; touch empty.cl; echo // | iconv -t utf-16 > wide.cl");
  for (const auto& [name, cause] : {std::pair("absent.cl", "no such file"),
                                    {"folder.cl", "Is a directory"},
                                    {"empty.cl", "the file is empty"},
                                    {"wide.cl", "it is not UTF-8 text"},
                                    {"shader.glsl", "a kernel's name must end in .cu"}}) {
    const auto path = scratch_folder() / name;
    EXPECT_THAT([&] { read_kernel(path); },
                ThrowsMessage<BadFile>(HasSubstr(path.string() + ": " + cause)));
  }
}

TEST(KernelFile, AnyPathFitsInASpecWithNoQuoting) {
  for (const char* name : {"plain.cl", "a,b=2:c d é.cl", "x.cl,gain=3/y.Cu", "file=,.cl"}) {
    const std::string path = write_file(name, "// param gain 1 0 4\n// param bias 0 0 1\n");
    const Filter filter = Filter::parse("kernel:bias=0.25,file=" + path + ",gain=2");
    EXPECT_TRUE(equivalent(filter.kernel()->path, path));
    EXPECT_THAT(filter.values(), ElementsAre(2, 0.25));
    EXPECT_EQ(filter.spec(), "kernel:file=" + filter.kernel()->path.string() + ",gain=2,bias=0.25");
    EXPECT_EQ(Filter::parse(filter.spec()).spec(), filter.spec());
  }
}

TEST(KernelFile, ReloadingKeepsTheValuesThatStillFit) {
  const std::string path = write_file("edited.cl", "// param a 1 0 4\n// param b 1 0 4\n");
  const Filter before = Filter::parse("kernel:a=3,b=3,file=" + path);
  write_file("edited.cl", "// param c 7 0 9\n// param b 1 0 2\n// param a 1 0 8\n");
  const Filter after = before.with_kernel(read_kernel(path));
  EXPECT_THAT(after.values(), ElementsAre(7, 1, 3));
}

}  // namespace
}  // namespace blitlens::test
