// A download that follows asynchronous kernels is easily billed for them.
#include "core/timing/statistics.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/pictures.hpp"

namespace blitlens::test {
namespace {

/// Median costs, by kind.
struct Bill {
  Duration download{};
  Duration kernels{};
  Duration held{};  ///< the host, in waits and in kernel calls that block, as some of OpenCV's do
};

class Waiting : public EachStrategy {
 protected:
  static Bill bill_for(const Frame& frame, std::size_t blurs) {
    pipeline().configure({GetParam(), FilterChain(blurs, Filter::parse("gaussian:size=63"))});
    for (std::size_t i = 0; i < Swapchain::length; ++i) {
      pipeline().render(frame);
    }
    Statistics statistics;
    for (int i = 0; i < 5; ++i) {
      pipeline().finish();
      pipeline().render(frame);
      statistics.add(timings());
    }
    Bill bill;
    for (const StageSummary& row : statistics.summary().stages) {
      if (row.stage.kind == StageKind::kernel) {
        bill.kernels += row.cost();
        bill.held += row.cpu.value_or(TimeDistribution{}).median;
      } else if (row.stage.kind == StageKind::wait) {
        bill.held += row.cost();
      } else if (row.stage.name == "download") {
        bill.download = row.cost();  // the longer of its CPU and GPU times
      }
    }
    return bill;
  }
};

TEST_P(Waiting, ForKernelsIsNotBilledToTheDownload) {
  const bool is_gpu =
      GetParam()->backend == &cuda_backend || pipeline().prober().traits_of(opencl_backend).is_gpu;
  const Frame frame = noise_frame({nv12, is_gpu ? Size{3840, 2160} : Size{640, 360}}, 1);
  const Bill light = bill_for(frame, 0);
  ASSERT_GT(light.download, Duration::zero());

  // However fast the device, the filters grow until they dwarf the download.
  Bill heavy;
  for (std::size_t blurs = 1; heavy.kernels < 10 * light.download; blurs *= 4) {
    ASSERT_LE(blurs, 1024);
    heavy = bill_for(frame, blurs);
  }
  EXPECT_LT(heavy.download, light.download + (heavy.kernels / 4));
  EXPECT_GT(heavy.held, heavy.kernels / 2);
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
