// Tests the handling of GPU kernels that never end and cannot be stopped. The kernels are
// simulated, so nothing really hangs.

#include <gmock/gmock.h>

#include "core/backends/common/abandonable.hpp"
#include "core/base/pending_files.hpp"
#include "tests/support/counting_pipe.hpp"
#include "tests/support/forwarding_path.hpp"
#include "tests/support/misbehaving_kernels.hpp"
#include "tests/support/playback_test.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;

struct GpuBuild final : KernelBuild {
  using KernelBuild::KernelBuild;
  bool wrote_outside() const override { return false; }
};

class RunUntil final : public KernelRun {
 public:
  explicit RunUntil(Clock::time_point end) : end_(end) {}
  bool is_over() const override { return Clock::now() >= end_; }

 private:
  Clock::time_point end_;
};

bool launch(KernelMonitor& monitor, const SharedKernelBuild& build, Clock::time_point end) {
  return monitor.add(build, std::make_unique<RunUntil>(end));
}

TEST(StuckKernel, ASlowKernelIsWaitedForEvenAfterAStopRequest) {
  KernelMonitor monitor;
  std::stop_source stop;
  stop.request_stop();
  monitor.set_stop_token(stop.get_token());
  const auto build = std::make_shared<GpuBuild>("slow.cu");
  const auto end = Clock::now() + 50ms;
  EXPECT_TRUE(launch(monitor, build, end));
  EXPECT_FALSE(launch(monitor, build, end)) << "only the first launch is waited for at once";
  monitor.wait();
  EXPECT_GE(Clock::now(), end);
  EXPECT_FALSE(monitor.is_stuck());
}

TEST(StuckKernel, WorkIsAbandonedWithoutUnwindingAndItsFilesGo) {
  run("mkdir abandoned");
  const auto work = [] {
    struct DestructorCheck : Immovable {
      ~DestructorCheck() {
        ADD_FAILURE() << "a destructor ran, and might have waited for the kernel";
      }
    } const destructor_check;
    PendingFiles files(scratch_folder() / "abandoned/a.txt", {});
    files.add(scratch_folder() / "abandoned/a.txt", "unfinished");
    KernelMonitor monitor;
    monitor.set_time_limit(10ms);
    launch(monitor, std::make_shared<GpuBuild>("fine.cu"), Clock::now());
    launch(monitor, std::make_shared<GpuBuild>("stuck.cu"), never);
    monitor.wait();
  };
  EXPECT_THAT(
      [&] { run_on_abandonable_thread(work); },
      testing::ThrowsMessage<KernelTimeout>(testing::StartsWith("stuck.cu did not finish")));
  EXPECT_EQ(run("ls -A abandoned").out, "");
  EXPECT_THROW(run_on_abandonable_thread([] { throw Error("ordinary"); }), Error);
}

TEST(StuckKernel, ABadTimeLimitIsRefused) {
  for (const char* limit : {"soon", "0", "-1", "nan", "5s"}) {
    expect_failure(blitlens("doctor", fmt::format("BLITLENS_KERNEL_TIMEOUT={}", limit)), 1,
                   "has to be a positive number of seconds");
  }
}

/// Behaves like opencl-pinned, except that the user's kernel appears to hang from frame 5 on.
class HangingPath final : public ForwardingPath {
 public:
  static inline int alive = 0;  // NOLINT(*-non-const-global-variables)

  HangingPath(Backends& backends, const gl::Texture& texture)
      : ForwardingPath(find_strategy("opencl-pinned")->open_path(backends, texture)),
        monitor_(&backends.kernel_monitor()) {
    ++alive;
  }
  ~HangingPath() override { --alive; }

  const DeviceFence* start(const Frame& frame, const Work& work, Recorder& recorder) override {
    const DeviceFence* fence = ForwardingPath::start(frame, work, recorder);
    if (work.has_user_kernel() && frame.presentation.number >= 5) {
      const auto& kernel = std::get<ops::UserKernel>(work.passes.back().operation);
      monitor_->wait();
      monitor_->set_time_limit(50ms);
      launch(*monitor_, std::make_shared<GpuBuild>(kernel.build->path()), never);
    }
    return fence;
  }

 private:
  KernelMonitor* monitor_;
};

class StuckKernelInPlayback : public PlaybackTest {
 protected:
  void SetUp() override {
    static Strategy sticking = *find_strategy("opencl-pinned");
    sticking.open_path = [](Backends& backends,
                            const gl::Texture& texture) -> std::unique_ptr<TransferPath> {
      return std::make_unique<HangingPath>(backends, texture);
    };
    skip_if_refused(sticking.id, pipeline.prober().refusal_of(sticking));
    playback.configure({&sticking, {Filter::parse(kernel_spec("sticks.cl", copying_kernel("")))}});
  }
};

TEST_F(StuckKernelInPlayback, APipeGoesOnWithoutBeingOpenedAgain) {
  CountingPipe pipe("stuck.fifo");
  playback.open({pipe.path()});
  run_until([&] { return playback.status().kernels.at(0).state == KernelReport::State::running; });
  pipe.write(counting_stream());
  pipe.close();
  run_until([&] { return !notices.empty(); });
  playback.set_speed(Pace::unpaced);
  run_until([&] { return !playback.status().is_playing; });
  EXPECT_EQ(frame_number_from_level(level), 99);
  EXPECT_EQ(metadata.strategy->backend, &cpu_backend);
  EXPECT_FALSE(playback.status().source.decoder.is_nvdec);
}

TEST_F(StuckKernelInPlayback, TheCpuTakesOverAndNoDeviceResourceIsFreed) {
  playback.open({counting_clip()});
  run_until([&] { return !notices.empty(); });
  EXPECT_THAT(notices[0], testing::MatchesRegex("sticks.cl does not end.*Using cpu-.* instead."));
  EXPECT_EQ(playback.status().kernels.at(0).state, KernelReport::State::timed_out);

  run_until([&, enough = shown.size() + 10] { return shown.size() >= enough; });
  EXPECT_EQ(frame_number_from_level(level), shown.back());
  EXPECT_EQ(metadata.strategy->backend, &cpu_backend);
  EXPECT_FALSE(playback.status().source.decoder.is_nvdec);
  EXPECT_TRUE(playback.status().has_stuck_kernel);
  EXPECT_GT(HangingPath::alive, 0);

  playback.configure({find_strategy("opencl-mapped")});
  playback.advance();
  EXPECT_THAT(notices.back(), testing::HasSubstr("occupies the device"));
}

}  // namespace
}  // namespace blitlens::test
