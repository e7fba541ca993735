#include "core/backends/opencl/user_kernels/stoppable.hpp"

#include <gmock/gmock.h>

namespace blitlens::test {
namespace {

bool stays_as_written(const std::string& source) {
  return opencl::StopFlag().make_stoppable(source).ends_with("#line 1\n" + source);
}

TEST(StoppableSource, LeavesShortCountedLoopsAndOtherTextAlone) {
  for (const char* source :
       {"for (int c = 0; c < 4; ++c) s += c; for(int c=-2;\n c<=2;c++) t[c] = c == 1;",
        "// for (;;)\n/* for (;;) */ printf(\"\\\" for (;;)\");",
        "before(a; b; c); format(a; b; c); for (", "/* for", "\"\\"}) {
    EXPECT_TRUE(stays_as_written(source)) << source;
  }
}

TEST(StoppableSource, WatchesEveryLoopThatMightNotEnd) {
  for (const char* source :
       {"for (int i = 0; i < 4; --i) {}", "for (int i = 0; i < 4; j++) {}",
        "for (int i = 0; i < 4; ++i) i -= 1;", "for (int i = 0; i < 4; ++i) f(&i);",
        "for (int i = 0; i < n; ++i) {}", "for (uchar i = 0; i < 256; ++i) {}"}) {
    EXPECT_FALSE(stays_as_written(source)) << source;
  }
}

}  // namespace
}  // namespace blitlens::test
