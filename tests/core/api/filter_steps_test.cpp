// Tests Filters::set_steps, and the OpenCL queue and memory that the library can make for a caller.

#include "blitlens/filters.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/misbehaving_kernels.hpp"

namespace blitlens::test {
namespace {

TEST(FilterSteps, APresetAndItsSpecsAreCheckedAsOneChain) {
  const auto preset =
      write_file("difference.json", R"({"version": 1, "filters": [{"name": "difference"}]})");
  EXPECT_EQ(Filters::from_preset(preset, {"invert"}).steps().at(1).name, "invert");
  EXPECT_THAT([&] { Filters::from_preset(preset, {"difference"}); }, is_refused_for("only one"));
}

TEST(FilterSteps, AnEmptyChainDiscardsTheHistory) {
  const Filters difference({"difference:gain=1"});
  Filters filters({"difference:gain=2"});
  const auto change_to = [&](int level) {
    const cv::Mat image(4, 8, CV_8UC1, cv::Scalar(level));
    filters.run(image);
    return cv::mean(image)[0];
  };
  change_to(10);
  filters.set_steps(difference);
  EXPECT_EQ(change_to(30), 20);
  filters.set_steps(Filters(std::vector<std::string>{}));
  EXPECT_EQ(change_to(50), 50);
  filters.set_steps(difference);
  EXPECT_EQ(change_to(90), 0);
}

TEST(FilterStepsOnCpuOpenCl, AKernelIsCompiledAgainOnlyIfItsTextHasChanged) {
  const std::optional<DeviceChoice> device = cpu_opencl_device();
  if (!device) {
    GTEST_SKIP() << "there is no OpenCL device on the CPU";
  }
  EXPECT_THAT([] { opencl::create_queue(-1); }, is_refused_for("no device -1"));
  const std::shared_ptr queue = opencl::create_queue(device->opencl.value_or(0));
  const auto image = opencl::View::allocate({37, 23}, CV_8UC4, queue.get());
  Filters filters(std::vector<std::string>{});
  // A build remembers that it has written outside the picture, which tells it from a new build.
  const auto has_warning_after = [&](const std::string& statements, const char* parameters) {
    filters.set_steps(Filters({kernel_spec("steps.cl", copying_kernel(statements)) + parameters}));
    filters.run(image, queue.get());
    cv::Mat result;
    opencl::copy(image, result, queue.get()).wait();
    return !filters.warnings().empty();
  };
  EXPECT_TRUE(has_warning_after(writing_amount_rows_off, ",amount=1"));
  EXPECT_TRUE(has_warning_after(writing_amount_rows_off, ",amount=0"));
  EXPECT_FALSE(has_warning_after("", ",amount=1"));
}

}  // namespace
}  // namespace blitlens::test
