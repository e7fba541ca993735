// Tests the program on displays that cannot show video.

#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

TEST(UnplayableGl, TheViewerSaysSoAndStaysUpWithItsMessage) {
  for (const char* environment :
       {"QT_XCB_GL_INTEGRATION=none", "__GLX_VENDOR_LIBRARY_NAME=mesa GALLIUM_DRIVER=nonesuch"}) {
    // The viewer is terminated shortly after it prints its message. A crash would give a different
    // exit status.
    const Outcome outcome =
        run(fmt::format("rm -f said; {} XDG_CONFIG_HOME=$PWD timeout 60 {} 2>said & "
                        "until grep -qs ^blitlens: said || ! kill -0 $!; do sleep 0.1; done; "
                        "sleep 0.5; kill $!; wait $!; echo $?; cat said",
                        environment, quoted(built_program_path("blitlens"))));
    EXPECT_THAT(outcome.out, testing::StartsWith("143\n")) << environment;
    EXPECT_THAT(outcome.out, testing::ContainsRegex("blitlens: .*OpenGL 3.3.* Fix: "))
        << environment;
  }
}

TEST(UnplayableGl, ASubcommandFailsWithTheReason) {
  expect_failure(blitlens("race --gl display", "QT_XCB_GL_INTEGRATION=none"), 1, "no OpenGL 3.3");
}

TEST(UnplayableGl, AMissingQtPluginIsAnErrorAndNoAbort) {
  const Outcome outcome = blitlens("", "QT_QPA_PLATFORM=nonesuch");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("blitlens: Qt cannot use the display"));
  EXPECT_THAT(outcome.err, HasSubstr("nonesuch"));
}

}  // namespace
}  // namespace blitlens::test
