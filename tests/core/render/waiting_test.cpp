// Checks that time spent waiting for asynchronous kernels is not attributed to the download that
// follows them.
#include "core/timing/statistics.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"

namespace blitlens::test {
namespace {

/// The median cost of each kind of stage.
struct StageCosts {
  Duration download{};
  Duration kernels{};
  /// The time for which the host is blocked: in waits, and in synchronous kernel calls such as some
  /// of OpenCV's.
  Duration host_blocked{};
};

class Waiting : public EachStrategy {
 protected:
  static StageCosts costs_of(const Frame& frame, std::size_t blurs) {
    // CUDA's Gaussian is so quick that enough of them would overflow its queue of launches.
    const char* blur =
        GetParam()->backend == &cuda_backend ? "bilateral:size=9" : "gaussian:size=63";
    pipeline().configure({GetParam(), FilterChain(blurs, Filter::parse(blur))});
    for (std::size_t i = 0; i < Swapchain::length; ++i) {
      pipeline().render(frame);
    }
    Statistics statistics;
    for (int i = 0; i < 5; ++i) {
      pipeline().finish();
      pipeline().render(frame);
      statistics.add(timings());
    }
    StageCosts costs;
    for (const StageSummary& row : statistics.summary().stages) {
      if (row.stage.kind == StageKind::kernel) {
        costs.kernels += row.cost();
        costs.host_blocked += row.cpu.value_or(TimeDistribution{}).median;
      } else if (row.stage.kind == StageKind::wait) {
        costs.host_blocked += row.cost();
      } else if (row.stage.name == "download") {
        costs.download = row.cost();  // the longer of its CPU and GPU times
      }
    }
    return costs;
  }
};

TEST_P(Waiting, ForKernelsIsNotAttributedToTheDownload) {
  const bool is_gpu =
      GetParam()->backend == &cuda_backend || pipeline().prober().traits_of(opencl_backend).is_gpu;
  const Frame frame = noise_frame({nv12, is_gpu ? Size{3840, 2160} : Size{640, 360}}, 1);
  const StageCosts light = costs_of(frame, 0);
  ASSERT_GT(light.download, Duration::zero());

  // Add blurs until the kernels take ten times as long as the download, however fast the device is.
  StageCosts heavy;
  for (std::size_t blurs = 1; heavy.kernels < 10 * light.download; blurs *= 4) {
    ASSERT_LE(blurs, 1024);
    heavy = costs_of(frame, blurs);
  }
  EXPECT_LT(heavy.download, light.download + (heavy.kernels / 4));
  EXPECT_GT(heavy.host_blocked, heavy.kernels / 2);
}

INSTANTIATE_TEST_SUITE_P(Each, Waiting,
                         testing::Values(find_strategy("opencv-umat"),
                                         find_strategy("cuda-pageable"),
                                         find_strategy("cuda-pinned"),
                                         find_strategy("opencl-pageable"),
                                         find_strategy("opencl-pinned")),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
