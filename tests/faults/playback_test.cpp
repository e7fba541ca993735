// Each CUDA and OpenCL call that playback makes fails in turn, once and for good.

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/faults/playback_fixture.hpp"
#include "tests/support/fault_injector.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {
namespace {

class PlaybackFaults : public EachStrategy {
 protected:
  /// Each at the last of these moments from which it is reached.
  static void inject_at_each_site(DecoderChoice decoder, std::initializer_list<Moment> candidates) {
    PlaybackFixture fixture(GetParam(), decoder);
    fixture.play();  // what happens only at the first start is for the operations' tests
    std::map<Site, Moment> moments;
    for (const Moment moment : candidates) {
      std::optional<CallSiteLog> site_log;
      fixture.play(moment, [&] { site_log.emplace(); });
      for (const Site& site : CallSiteLog::sites()) {
        if (decoder == DecoderChoice::software || !site.is_opencl()) {
          moments[site] = moment;
        }
      }
    }
    ASSERT_THAT(fixture.notices, testing::IsEmpty());

    int takeovers = 0;
    for (const auto& [where, moment] : moments) {
      for (const FaultKind kind : {FaultKind::once, FaultKind::permanent}) {
        const Site& site = where;
        SCOPED_TRACE(site.text() + (kind == FaultKind::once ? " once" : " for good"));
        std::optional<FaultInjector> injector;
        fixture.play(moment, [&] { injector.emplace(site, kind); });
        takeovers += fixture.notices.empty() ? 0 : 1;
        expect_an_honest_outcome(fixture, site, kind);
        if (decoder == DecoderChoice::automatic && !fixture.status.source.decoder.is_nvdec) {
          expect_software_to_be_explained(fixture, moment);
        }
      }
    }
    EXPECT_GT(takeovers, std::ssize(moments));
  }

  static void expect_an_honest_outcome(const PlaybackFixture& fixture, const Site& site,
                                       FaultKind kind) {
    const Strategy* last = fixture.status.frame.value_or(FrameMetadata{}).strategy;
    if (last != GetParam()) {
      EXPECT_THAT(fixture.notices,
                  testing::Contains(testing::AllOf(
                      testing::StartsWith(std::string(GetParam()->id)),
                      testing::HasSubstr(fmt::format("Using {} instead", last->id)))));
    }
    if (kind == FaultKind::permanent && fixture.was_injected_before_last_frame) {
      EXPECT_NE(last->backend->memory, site.is_opencl() ? Memory::opencl : Memory::cuda)
          << last->id;
      EXPECT_TRUE(site.is_opencl() || !fixture.status.source.decoder.is_nvdec);
    }
  }

  static void expect_software_to_be_explained(const PlaybackFixture& fixture, Moment moment) {
    EXPECT_NE(fixture.status.source.decoder.why_not_nvdec, "");
    if (moment != Moment::opening) {  // for a file that never had NVDEC, that line is enough
      EXPECT_THAT(fixture.notices, testing::Contains(testing::HasSubstr("Decoding in software")));
    }
  }
};

class NvdecFaults : public PlaybackFaults {};

/// On the decoder that the strategy is usually fed by.
class CommandFaults : public PlaybackFaults {
 protected:
  static DecoderChoice decoder() {
    return GetParam()->backend == &cuda_backend ? DecoderChoice::automatic
                                                : DecoderChoice::software;
  }
};

// A switch begins with the test pattern, which meets nearly all sites first. So they are struck
// later where they can be.
TEST_P(PlaybackFaults, AnotherStrategyTakesOverAtTheSameFrame) {
  inject_at_each_site(DecoderChoice::software, {Moment::switching, Moment::playing});
}

TEST_P(NvdecFaults, SoftwareTakesOverAtTheSameFrame) {
  if (nvdec_or_skip(pipeline().backends()).nvdec) {
    inject_at_each_site(DecoderChoice::automatic, {Moment::switching, Moment::playing});
  }
}

TEST_P(CommandFaults, ASeekStillArrives) {
  inject_at_each_site(decoder(), {Moment::seeking});
}

TEST_P(CommandFaults, AFileStillOpens) {
  inject_at_each_site(decoder(), {Moment::opening});
}

std::vector<const Strategy*> strategies_on_devices() {
  std::vector<const Strategy*> all = all_strategies();
  std::erase_if(all, [](const Strategy* one) { return one->backend == &cpu_backend; });
  return all;
}

INSTANTIATE_TEST_SUITE_P(Each, PlaybackFaults, testing::ValuesIn(strategies_on_devices()),
                         strategy_name);
// One for each way that NVDEC's frames take.
INSTANTIATE_TEST_SUITE_P(Each, NvdecFaults,
                         testing::Values(find_strategy("cuda-texture"),
                                         find_strategy("opencl-texture"), find_strategy("cpu-pbo")),
                         strategy_name);
INSTANTIATE_TEST_SUITE_P(Each, CommandFaults,
                         testing::Values(find_strategy("opencl-pinned"),
                                         find_strategy("cuda-texture")),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
