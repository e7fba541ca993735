// Checks that opencv-umat does not keep a program for every value that a filter has had.

#include <string>
#include <vector>

#include <fmt/format.h>

#include "tests/core/api/memory_fixtures.hpp"

namespace blitlens::test {
namespace {

/// A program from the cache of a context. It is compiled if the cache lacks it.
cv::ocl::Program cached_program(cv::ocl::Context context = cv::ocl::Context::getDefault()) {
  std::string log;
  return context.getProg(cv::ocl::ProgramSource("kernel void set(global int* out) { *out = 7; }"),
                         "", log);
}

/// Starts the thread without an OpenCV context, so that the renderer leaves its own bound.
class OpenCvPrograms : public testing::Test {
 protected:
  void SetUp() override {
    skip_if_refused("opencv-umat",
                    shared_pipeline().prober().refusal_of(*find_strategy("opencv-umat")));
    before_ = std::exchange(cv::ocl::OpenCLExecutionContext::getCurrent(), {});
  }
  void TearDown() override {
    if (!before_.empty()) {
      before_.bind();
    }
  }

 private:
  cv::ocl::OpenCLExecutionContext before_;
};

TEST_F(OpenCvPrograms, AreFreedAfterNineVariantsOfFiltersAndThePixelsStayRight) {
  Renderer renderer("opencv-umat");
  Renderer reference("cpu-upload");
  unsigned seed = 0;
  const auto check = [&](const std::vector<std::string>& specs) {
    renderer.set_filters(specs);
    reference.set_filters(specs);
    for (int frame = 0; frame < 2; ++frame) {
      const cv::Mat image = noise_mat({48, 32}, CV_8UC3, ++seed);
      EXPECT_TRUE(agrees(pixels_of(renderer.render(image)), pixels_of(reference.render(image)), 1))
          << specs.front();
    }
  };
  check({"difference", "invert"});
  const cv::ocl::Program first = cached_program();
  ASSERT_NE(first.ptr(), nullptr);

  for (const char* spec : {"gaussian:size=5,sigma=1", "gaussian:size=5,sigma=2", "sharpen:amount=1",
                           "sharpen:amount=2", "bilateral:size=3,sigma_color=20",
                           "bilateral:size=3,sigma_color=30", "box:size=3", "erode", "dilate"}) {
    check({spec});
    EXPECT_EQ(cached_program().ptr(), first.ptr()) << spec;
  }
  {
    const cv::UMat held(1, 1, CV_8U);  // as a kernel's would be, until the driver's late callback
    check({"invert"});
    EXPECT_EQ(cached_program().ptr(), first.ptr());
  }
  // A busy driver's own callbacks can be seconds late.
  const auto deadline = Clock::now() + std::chrono::minutes(1);
  for (int gain = 1; cached_program().ptr() == first.ptr(); gain = 3 - gain) {
    ASSERT_LT(Clock::now(), deadline);
    check({fmt::format("difference:gain={}", gain), "invert"});
  }
  const cv::ocl::Program second = cached_program();
  check({"gaussian:size=5,sigma=1"});
  check({"laplacian"});
  EXPECT_EQ(cached_program().ptr(), second.ptr());
}

class OpenCvProgramsInACallersContext : public OnOpenCl {};

TEST_F(OpenCvProgramsInACallersContext, AreFreedAndTheCallersOwnStay) {
  const cv::ocl::Program own = cached_program();
  const cv::Mat image = noise_mat({48, 32}, CV_8UC3, 1);
  cv::UMat on_device;
  image.copyTo(on_device);

  Renderer renderer("opencv-umat");
  Renderer reference("cpu-upload");
  const auto check = [&](int step) {
    const std::vector specs{fmt::format("sharpen:amount=1.{}", step % 10)};
    renderer.set_filters(specs);
    reference.set_filters(specs);
    EXPECT_TRUE(
        agrees(pixels_of(renderer.render(on_device)), pixels_of(reference.render(image)), 1));
  };
  // OpenCV gives the renderer a second wrapper of the caller's context, with a cache of its own.
  const auto renderers = [&] { return cached_program(cv::ocl::Context::fromHandle(context()())); };
  check(0);
  const cv::ocl::Program first = renderers();
  ASSERT_EQ(renderers().ptr(), first.ptr());
  const auto deadline = Clock::now() + std::chrono::minutes(1);
  for (int step = 1; renderers().ptr() == first.ptr(); ++step) {
    ASSERT_LT(Clock::now(), deadline);
    check(step);
  }
  EXPECT_EQ(cached_program().ptr(), own.ptr());
}

}  // namespace
}  // namespace blitlens::test
