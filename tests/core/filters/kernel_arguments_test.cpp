// Checks how `// param` lines are bound to the arguments of a user's kernel.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/base/text_file.hpp"
#include "core/filters/filter.hpp"
#include "core/filters/user_kernels/kernel_file.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The arguments passed to the kernel in `code`, with gain = 1, bias = 2 and radius = 3.
std::vector<float> arguments_for(const std::string& code) {
  const std::string params = "// param gain 1 0 9\n// param bias 2 0 9\n// param radius 3 0 9\n";
  return Filter(parse_kernel(params + code, "a.cl")).kernel_arguments();
}

std::string function_taking(const std::string& floats) {
  return "kernel void filter(global const uchar* src, int src_pitch, global uchar* dst,\n"
         "int dst_pitch, int width, int height, int frame, " +
         floats + ") {}\n";
}

TEST(KernelArguments, BindByNameHoweverTheFunctionIsWritten) {
  const std::string swapped = function_taking("float radius, float gain, float bias");
  const std::string in_order = function_taking("float gain, float bias, float radius");
  for (const std::string& code : {
           swapped,
           function_taking("const float Radius /* in, pixels) */, float const gain, // a, b\n"
                           "float bias __attribute__((unused))"),
           function_taking("float radius = max(1, 2), float gain = 1, float bias = x"),
           function_taking("float r, float gain, float bias"),
           function_taking("float p_radius, float gainValue, float fBias"),
           fmt::format("/* {} */ float helper(float gain, float bias, float radius) {{}} {}",
                       in_order, swapped),
           "void filter(uchar*, int, uchar*, int, int, int, int, float, float, float);" + swapped,
           std::string(R"(extern "C" __global__ void __launch_bounds__(128)
                          filter (FIXED, float radius, float gain, float bias) {})"),
           "#define KNOBS float radius, float gain, \\\n float bias\n" + function_taking("KNOBS"),
           std::string("KERNEL(float radius, float gain, float bias) {}"),
       }) {
    EXPECT_THAT(arguments_for(code), ElementsAre(3, 1, 2)) << code;
  }
}

TEST(KernelArguments, WithOtherNamesGoByTheOrderOfTheLines) {
  for (const char* floats : {"float b, float g, float r", "float gain, float x, float y",
                             "float x, float radius_gain, float y"}) {
    EXPECT_THAT(arguments_for(function_taking(floats)), ElementsAre(1, 2, 3)) << floats;
  }
}

TEST(KernelArguments, AreRefusedWhereTheOrderWouldBeAGuess) {
  EXPECT_THAT([] { arguments_for(function_taking("float x, float y, float gain")); },
              ThrowsMessage<BadFile>(HasSubstr(
                  "a.cl: the param lines (gain, bias, radius) are in another order than the "
                  "arguments (x, y, gain), and no argument is called 'bias'")));
  const std::string either = "#if A\n" + function_taking("float bias, float gain, float radius") +
                             "#else\n" + function_taking("float gain, float bias, float radius");
  EXPECT_THAT([&] { arguments_for(either); },
              ThrowsMessage<BadFile>(HasSubstr("in more than one order")));
}

}  // namespace
}  // namespace blitlens::test
