// Tests users' kernels that never return, or that write outside the picture.

#include <gmock/gmock.h>

#include "blitlens/filters.hpp"
#include "core/backends/opencl/runtime/device.hpp"
#include "tests/core/api/memory_fixtures.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/misbehaving_kernels.hpp"
#include "tests/support/playback_test.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class KernelOnCpuOpenCl : public PlaybackTest {
 protected:
  void SetUp() override {
    const std::optional<DeviceChoice> found = cpu_opencl_device();
    if (!found) {
      GTEST_SKIP() << "there is no OpenCL device that is a CPU";
    }
    devices = *found;
    pipeline.move_to(devices);
  }

  static Filter kernel(const std::string& name, std::string_view statements, int amount = 0) {
    return Filter::parse(
        fmt::format("{},amount={}", kernel_spec(name, copying_kernel(statements)), amount));
  }

  /// A command line that runs the program with `filter` on the CPU OpenCL device.
  std::string command(const std::string& arguments, const Filter& filter) const {
    return fmt::format("{} {} {} --device opencl:{} --strategy opencl-pinned --filter {}",
                       quoted(built_program_path("blitlens")), arguments, quoted(counting_clip()),
                       devices.opencl.value_or(-1), quoted(std::filesystem::path(filter.spec())));
  }

  DeviceChoice devices;
};

TEST_F(KernelOnCpuOpenCl, EachKindOfEndlessLoopIsStoppedOnEachStrategy) {
  const char* loops = R"(
    #define SPIN for (;;) {}
    if (amount == 1) SPIN
    else if (amount == 2) while (x, 1) {}
    else if (amount == 3) do {} while (width > 0);
    else if (amount == 4) { again: if (width > 0) goto again; else return; }
    else if (amount == 5) for (int i = 0 /* ; for ( */; i < 4 // ;
                               ; ++i) for (int j = 0; j < 4; i = ';') {})";
  Filter filter = kernel("loops.cl", loops);
  pipeline.kernel_monitor().set_time_limit(100ms);
  const Frame frame = next_frame({rgba, {40, 9}});
  for (int kind = 0; const char* id : {"opencl-pinned", "opencl-pageable", "opencl-mapped",
                                       "opencl-svm", "opencl-pinned"}) {
    filter.set(0, ++kind);
    pipeline.configure({find_strategy(id), {filter}});
    EXPECT_THAT([&] { pipeline.render(frame); },
                testing::ThrowsMessage<KernelTimeout>(HasSubstr("loops.cl did not finish")))
        << kind;
    ASSERT_FALSE(pipeline.kernel_monitor().is_stuck());
  }
  filter.set(0, 0);
  pipeline.kernel_monitor().set_time_limit(1min);
  pipeline.configure({find_strategy("opencl-pinned"), {filter}});
  pipeline.render(frame);
  EXPECT_TRUE(is_within(0, pipeline.read_back(), reference::convert(frame)));
}

TEST_F(KernelOnCpuOpenCl, LoopsAroundBarriersStillGiveTheRightResult) {
  const std::string text = R"(
    kernel void filter(global const uint* src, int src_pitch, global uint* dst, int dst_pitch,
                       int width, int height, int frame) {
      local uint sums[128];
      const int item = get_local_id(1) * 32 + get_local_id(0), before = 0;
      sums[item] = item + before;
      for (int step = 64; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < step) sums[item] += sums[item + step];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      dst[get_global_id(1) * dst_pitch / 4 + get_global_id(0)] = sums[0];
    })";
  pipeline.configure(
      {find_strategy("opencl-pinned"), {Filter::parse(kernel_spec("sum.cl", text))}});
  pipeline.render(next_frame({rgba, {64, 8}}));
  constexpr int sum = 127 * 128 / 2;
  EXPECT_TRUE(agrees(as_mat(pipeline.read_back()),
                     cv::Mat(8, 64, CV_8UC4, cv::Scalar(sum % 256, sum >> 8, 0, 0))));
}

TEST_F(KernelOnCpuOpenCl, PlaybackContinuesWithoutAnEndlessKernelAndRunsItsNextVersion) {
  const Strategy* strategy = find_strategy("opencl-pinned");
  const auto state = [&] { return playback.status().kernels.at(0).state; };
  pipeline.kernel_monitor().set_time_limit(1s);
  playback.configure({strategy, {kernel("endless.cl", endless_from_frame_3)}});
  playback.open({counting_clip()});
  run_until([&] { return state() == KernelReport::State::timed_out; });
  EXPECT_THAT(playback.status().kernels[0].message, HasSubstr("endless.cl did not finish"));
  run_until([&, enough = shown.size() + 5] { return shown.size() >= enough; });
  EXPECT_EQ(frame_number_from_level(level), shown.back());
  EXPECT_EQ(metadata.strategy, strategy);

  playback.configure({strategy, {kernel("endless.cl", "dst[y * dst_pitch / 4 + x] = 7;")}});
  run_until([&] { return metadata.is_filtered || state() == KernelReport::State::timed_out; });
  EXPECT_EQ(level, 7);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(KernelOnCpuOpenCl, CommandsNameAnEndlessKernelAndLeaveNoFiles) {
  const Filter endless = kernel("endless.cl", endless_from_frame_3);
  run("mkdir endless");
  for (const char* arguments :
       {"export -o endless/a.mkv", "snapshot --frame 3 -o endless/a.png", "race"}) {
    expect_failure(
        run("BLITLENS_KERNEL_TIMEOUT=0.5 timeout -s KILL 100 " + command(arguments, endless)), 1,
        "endless.cl did not finish a frame within 0.5 s");
  }
  EXPECT_EQ(run("ls -A endless").out, "");
}

TEST_F(KernelOnCpuOpenCl, AnExportEndsAlsoIfTheLoopCannotBeStopped) {
  const Filter hidden =
      kernel("hidden.cl", "\n#define LOOP for\nLOOP (volatile int i = 0; i < width;) {}");
  run("mkdir hidden");
  expect_failure(run("BLITLENS_KERNEL_TIMEOUT=0.5 timeout -s KILL 100 " +
                     command("export -o hidden/a.mkv", hidden)),
                 1, "hidden.cl did not finish a frame within 0.5 s, and cannot be stopped");
  EXPECT_EQ(run("ls -A hidden").out, "");
}

TEST_F(KernelOnCpuOpenCl, ASignalEndsAnExportThatWaitsForAKernel) {
  const Filter endless = kernel(
      "endless.cl",
      fmt::format(R"(if (frame == 2 && x + y == 0) printf("nearly\n"); {})", endless_from_frame_3));
  const Outcome outcome = run(fmt::format(
      "mkdir signalled; {} > progress & until [ -s progress ] || ! kill -0 $!; do sleep 0.01; "
      "done; sleep 0.2; kill -TERM $!; wait $!",
      command("export -o signalled/a.mkv", endless)));
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
  EXPECT_EQ(run("ls -A signalled").out, "");
}

TEST_F(KernelOnCpuOpenCl, MarginsAbsorbAndReportOutOfBoundsWrites) {
  const Filter invert = Filter::parse("invert");
  const Frame frame = next_frame({rgba, {70, 20}});
  const auto warnings_for = [&](const char* id, const Filter& filter, bool computes_histogram) {
    pipeline.configure(
        {.strategy = find_strategy(id),
         .filters = {invert, filter},
         .inspection = {.analyses = computes_histogram ? AnalysisSet{Analysis::histogram}
                                                       : AnalysisSet()}});
    pipeline.render(frame);
    EXPECT_TRUE(is_within(0, pipeline.read_back(), reference::invert(reference::convert(frame))));
    return pipeline.kernel_warnings();
  };
  const auto warns = ElementsAre(HasSubstr("stray.cl wrote outside the picture"));
  EXPECT_THAT(warnings_for("opencl-pinned", kernel("stray.cl", writing_amount_rows_off, 0), false),
              IsEmpty());
  EXPECT_THAT(warnings_for("opencl-pinned", kernel("stray.cl", writing_amount_rows_off, 1), true),
              warns);
  EXPECT_THAT(warnings_for("opencl-svm", kernel("stray.cl", writing_amount_rows_off, -64), false),
              warns);
  EXPECT_THAT(warnings_for("opencl-mapped", kernel("stray.cl", writing_amount_rows_off, 64), false),
              warns);
  EXPECT_THAT(
      warnings_for(
          "opencl-pageable",
          kernel("stray.cl", "dst[y * dst_pitch / 4 + width] = src[y * src_pitch / 4 + width];"),
          false),
      warns);
  const char* reading =
      "dst[y * dst_pitch / 4 + x] |= src[(y - 64) * src_pitch / 4 + x] | src[(y + 64) * src_pitch "
      "/ 4 + x];";
  EXPECT_THAT(warnings_for("opencl-pinned", kernel("reading.cl", reading), false), IsEmpty());
}

TEST_F(KernelOnCpuOpenCl, CommandsReportAnOutOfBoundsWriteOnce) {
  for (const char* arguments :
       {"export --to 3 -o stray.mkv", "snapshot --frame 0 -o stray.png", "race --frames 2"}) {
    const Outcome outcome = run(command(arguments, kernel("stray.cl", writing_amount_rows_off, 3)));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, testing::MatchesRegex("[^\n]*stray.cl wrote outside[^\n]*\n"));
  }
}

TEST_F(KernelOnCpuOpenCl, TheLibraryKeepsStrayWritesFromTheCallersMemory) {
  const opencl::Device device(devices.opencl);
  const cl::CommandQueue queue(device.context(), device.get());
  const cv::Mat pixels = noise_mat({40, 30}, CV_8UC4, 1);
  const cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE, pixels.total() * pixels.elemSize());
  const opencl::View view(buffer(), pixels.size(), CV_8UC4, pixels.step);
  opencl::copy(pixels, view, queue()).wait();

  Filters filters({kernel("stray.cl", writing_amount_rows_off, -5).spec()});
  EXPECT_THAT(filters.warnings(), IsEmpty());
  filters.run(view(cv::Rect(4, 10, 20, 10)), queue());
  cv::Mat after;
  opencl::copy(view, after, queue()).wait();
  EXPECT_TRUE(agrees(after, pixels));
  EXPECT_THAT(filters.warnings(), ElementsAre(HasSubstr("stray.cl wrote outside")));
}

}  // namespace
}  // namespace blitlens::test
