// Tests start-up conditions on NVIDIA systems that have broken other programs. Each test needs a
// fresh process.
#include <nlohmann/json.hpp>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

class GpuSetups : public testing::Test {
 protected:
  void SetUp() override {
    const Strategy& copying = *find_strategy("cuda-pinned");
    skip_if_refused(copying.id, shared_pipeline().prober().refusal_of(copying));
    nvdec_or_skip(shared_pipeline().backends());
  }
};

TEST_F(GpuSetups, NvdecOpensWhetherOrNotCudaHasRunAlready) {
  const std::string command = "snapshot " + quoted(counting_clip()) + " --frame 7 --decoder ";
  // cuda-pinned initialises CUDA before the file is opened, whereas cpu-upload leaves that to
  // FFmpeg.
  for (const char* strategy : {"cuda-pinned", "cpu-upload"}) {
    for (const std::string decoder : {"nvdec", "software"}) {
      const Outcome outcome =
          blitlens(fmt::format("{0}{1} --strategy {2} -o {1}.png", command, decoder, strategy));
      ASSERT_EQ(outcome.status, 0) << outcome.err;
    }
    EXPECT_EQ(run("cmp nvdec.png software.png").status, 0) << strategy;
  }
}

TEST_F(GpuSetups, SoftwareGlGetsACopyingStrategyWithTheReasonAndTheFix) {
  const Outcome outcome =
      blitlens("doctor --json",
               "LIBGL_ALWAYS_SOFTWARE=1 __GLX_VENDOR_LIBRARY_NAME=mesa "
               "__EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json");
  const auto report = nlohmann::json::parse(outcome.out);
  ASSERT_THAT(report["system"]["gl"].value("renderer", ""), testing::HasSubstr("pipe"));
  EXPECT_THAT(report["auto"].get<std::string>(),
              testing::AnyOf("cuda-pinned", "cuda-pageable", "opencl-pinned"));
  const auto& probe_result =
      report["strategies"].at(find_strategy("cuda-texture") - strategies().data());
  EXPECT_THAT(probe_result.value("reason", ""), testing::HasSubstr("in software"));
  EXPECT_THAT(probe_result.value("fix", ""), testing::HasSubstr("LIBGL_ALWAYS_SOFTWARE"));
}

}  // namespace
}  // namespace blitlens::test
