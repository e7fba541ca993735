#include <gmock/gmock.h>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

class Examples : public testing::Test {
 protected:
  /// Whether `strategy` works. If it does not, the test has been marked as skipped or failed.
  static bool has(const char* strategy) {
    skip_if_refused(strategy, shared_pipeline().prober().refusal_of(*find_strategy(strategy)));
    return !IsSkipped() && !HasFailure();
  }

  static std::string output_of(const std::string& example, const std::string& arguments = "") {
    // By default, OpenCV uses an OpenCL device only if it is a GPU.
    const bool has_gpu = shared_pipeline().prober().traits_of(opencl_backend).is_gpu;
    const Outcome outcome =
        run(fmt::format("{} {} {}", has_gpu ? "" : "OPENCV_OPENCL_DEVICE=:CPU:",
                        quoted(built_program_path("example-" + example)), arguments));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out + outcome.err;
  }

  static std::string short_clip() {
    return quoted(make_clip("example.mp4", test_source(320, 240, 10)));
  }
};

TEST_F(Examples, TheReadmeProgramRunsWithNoGpu) {
  const auto run_with = [](const std::string& file) {
    return run(fmt::format("{} timeout 3 {} {}", no_gpu_api,
                           quoted(built_program_path("example-readme")), file));
  };
  constexpr int still_showing = 124;
  const Outcome shown = run_with(short_clip());
  EXPECT_EQ(shown.status, still_showing) << shown.err;
  EXPECT_THAT(shown.err, testing::Not(HasSubstr("VideoWidget")));

  const Outcome failed =
      run("timeout 60 " + quoted(built_program_path("example-readme")) + " absent.mp4");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("absent.mp4"));
}

TEST_F(Examples, OpenClKernel) {
  if (has("opencv-umat")) {
    EXPECT_THAT(output_of("opencl-kernel"), HasSubstr("Mat: 55\nUMat: 55 inside, 200 outside\n"));
  }
}

TEST_F(Examples, WidgetWithAUMat) {
  if (has("opencv-umat")) {
    const bool shares = !shared_pipeline().prober().refusal_of(*find_strategy("opencl-pbo"));
    EXPECT_THAT(output_of("widget-umat", short_clip()),
                HasSubstr(shares ? "stayed on the GPU" : "does not share"));
  }
}

TEST_F(Examples, WidgetWithAGpuMat) {
  if (has("cuda-pbo")) {
    EXPECT_THAT(output_of("widget-gpumat", short_clip()), HasSubstr("stayed on the GPU"));
  }
}

TEST_F(Examples, AGpuMatToATexture) {
  if (has("cuda-texture")) {
    EXPECT_THAT(output_of("gpumat-to-texture", short_clip()),
                testing::AllOf(HasSubstr("gaussian: "), HasSubstr("through the host: 0\n")));
  }
}

TEST_F(Examples, ForeignSurface) {
  if (has("cuda-pageable")) {
    EXPECT_THAT(output_of("foreign-surface"),
                testing::ContainsRegex("Outside the box: 0 to 255\nInside: 12[78] to 12[78]\n"));
  }
}

TEST_F(Examples, NvdecToAWriter) {
  if (has("cuda-pageable")) {
    EXPECT_THAT(output_of("nvdec-blur", short_clip() + " blurred.mp4"),
                HasSubstr("Decoder: NVDEC"));
    EXPECT_EQ(frames_by_ffmpeg(scratch_folder() / "blurred.mp4"), 10);
  }
}

}  // namespace
}  // namespace blitlens::test
