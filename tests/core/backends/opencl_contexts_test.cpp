// Checks which OpenCL context each strategy uses, and which objects the strategy leaves in it.

#include <gmock/gmock.h>

#include "core/backends/opencl/gl_interop.hpp"
#include "core/backends/opencl/runtime/program.hpp"
#include "core/backends/opencv/backend.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/fault_injector.hpp"
#include "tests/support/forwarding_path.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"

namespace blitlens::test {
namespace {

class OpenClContexts : public testing::Test {
 protected:
  void SetUp() override { require("opencl-pinned"); }

  static void require(const char* id) {
    skip_if_refused(id, shared_pipeline().prober().refusal_of(*find_strategy(id)));
  }
};

TEST_F(OpenClContexts, TheHostStrategiesHaveOneWithoutGl) {
  const opencl::Device& device = shared_pipeline().backends().get<opencl::Backend>().device();
  EXPECT_EQ(opencl::gl_context_of(device.context()), nullptr);
  EXPECT_EQ(device.get()(), opencl::chosen_device(shared_pipeline().backends()).get()());
}

TEST_F(OpenClContexts, EachUserOfUMatsHasItsOwn) {
  require("opencv-umat");
  if (IsSkipped() || HasFailure()) {
    return;
  }
  const cv::ocl::OpenCLExecutionContext before = cv::ocl::OpenCLExecutionContext::getCurrent();
  const auto context_of = [](Backends& backends) {
    backends.get<opencv::Backend>().bind();
    return cv::ocl::OpenCLExecutionContext::getCurrent().getContext().ptr();
  };
  Backends other;
  EXPECT_NE(context_of(other), context_of(shared_pipeline().backends()));
  if (!before.empty()) {
    before.bind();
  }
}

TEST_F(OpenClContexts, AProgramCompiledInOneContextRunsInAnother) {
  const opencl::Device& first = shared_pipeline().backends().get<opencl::Backend>().device();
  const opencl::Device second = first.in_new_context();
  const auto built = opencl::build_program(first.context(), first.get(),
                                           "kernel void set(global int* out) { *out = 7; }", "");
  opencl::Program program =
      opencl::Program(std::get<cl::Program>(built), "set", {1, 1}).loaded_in(second);

  opencl::Queue queue(second);
  const opencl::DeviceMemory memory(second, sizeof(int));
  program.launch(queue, {1, 1}, memory.start().base);
  int result = 0;
  queue.get().enqueueReadBuffer(memory.buffer(), CL_TRUE, 0, sizeof result, &result);
  EXPECT_EQ(result, 7);
}

TEST_F(OpenClContexts, NoKernelObjectOutlastsItsSvmArguments) {
  require("opencl-svm");
  if (IsSkipped() || HasFailure()) {
    return;
  }
  const auto makes_a_kernel_for = [](Size size) {
    const CallSiteLog site_log;
    for (std::size_t slot = 0; slot < Swapchain::length; ++slot) {
      shared_pipeline().render(noise_frame({nv12, size}, 1));
      shared_pipeline().read_back();
    }
    return std::ranges::count(CallSiteLog::sites(), "clCreateKernel", &Site::call) > 0;
  };
  shared_pipeline().configure({find_strategy("opencl-svm")});
  makes_a_kernel_for({64, 48});
  EXPECT_FALSE(makes_a_kernel_for({64, 48}));
  EXPECT_TRUE(makes_a_kernel_for({48, 32}));
}

TEST(SwitchingStrategy, ClosesTheOldTransferPathsBeforeDecodersGetTheNewMemory) {
  static std::function<void()> on_closing;
  static int allocations = 0;
  allocations = 0;  // for --gtest_repeat
  struct ClosingPath final : ForwardingPath {
    using ForwardingPath::ForwardingPath;
    ~ClosingPath() override { on_closing(); }
  };
  Strategy old_one = *find_strategy("cpu-upload");
  Strategy new_one = old_one;
  old_one.open_path = [](Backends& backends,
                         const gl::Texture& texture) -> std::unique_ptr<TransferPath> {
    return std::make_unique<ClosingPath>(find_strategy("cpu-upload")->open_path(backends, texture));
  };
  new_one.pinned = [](Backends& /*backends*/) {
    return PinnedAllocator{Memory::opencl, [](std::size_t) -> std::shared_ptr<std::uint8_t> {
                             ++allocations;
                             throw Error("out of memory");
                           }};
  };

  Pipeline pipeline;
  const auto decode = [&] {
    FrameReader(counting_clip(), pipeline.decoder_options(DecoderChoice::software)).read(0);
  };
  on_closing = decode;
  pipeline.configure({&old_one});
  pipeline.render(noise_frame({nv12, {64, 48}}, 1));
  pipeline.configure({&new_one});
  EXPECT_EQ(allocations, 0);
  decode();
  EXPECT_GT(allocations, 0);
}

}  // namespace
}  // namespace blitlens::test
