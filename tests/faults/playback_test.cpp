// Makes each CUDA and OpenCL call of playback fail in turn, first once and then permanently.

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/faults/playback_fixture.hpp"
#include "tests/support/fault_injector.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

class PlaybackFaults : public EachStrategy {
 protected:
  /// Injects faults at every call site, each at the last of `candidates` from which the site is
  /// reached.
  static void inject_at_each_site(DecoderChoice decoder, std::initializer_list<Moment> candidates,
                                  const std::filesystem::path& clip = counting_clip()) {
    PlaybackFixture fixture(GetParam(), decoder, clip);
    // Warm up. operations_test.cpp covers the calls that are made only at the first start.
    fixture.play();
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
        expect_fallback_to_be_reported(fixture, site, kind);
        if (decoder == DecoderChoice::automatic && !fixture.status.source.decoder.is_nvdec) {
          expect_software_to_be_explained(fixture, moment);
        }
      }
    }
    EXPECT_GT(takeovers, std::ssize(moments));
  }

  static void expect_fallback_to_be_reported(const PlaybackFixture& fixture, const Site& site,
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
    // A file that never used NVDEC needs only `why_not_nvdec`, and no notice.
    if (moment != Moment::opening) {
      EXPECT_THAT(fixture.notices, testing::Contains(testing::HasSubstr("Decoding in software")));
    }
  }
};

class NvdecFaults : public PlaybackFaults {};

/// For a strategy that makes other calls for deep grey pictures than for RGBA8.
class DeepGreyFaults : public PlaybackFaults {};

/// Faults during a seek or an open, with the decoder that the strategy is normally used with.
class CommandFaults : public PlaybackFaults {
 protected:
  static DecoderChoice decoder() {
    return GetParam()->backend == &cuda_backend ? DecoderChoice::automatic
                                                : DecoderChoice::software;
  }
};

// A switch of strategy begins with the test pattern, which reaches nearly all call sites. Faults
// are therefore injected later, during playback, wherever that is possible.
TEST_P(PlaybackFaults, AnotherStrategyTakesOverAtTheSameFrame) {
  inject_at_each_site(DecoderChoice::software, {Moment::switching, Moment::playing});
}

TEST_P(NvdecFaults, SoftwareTakesOverAtTheSameFrame) {
  if (nvdec_or_skip(pipeline().backends()).nvdec) {
    inject_at_each_site(DecoderChoice::automatic, {Moment::switching, Moment::playing});
  }
}

TEST_P(DeepGreyFaults, AnotherStrategyTakesOverAtTheSameFrame) {
  inject_at_each_site(DecoderChoice::software, {Moment::switching, Moment::playing},
                      make_clip("counting-grey.mkv",
                                "-i " + quoted(counting_clip()) + " -pix_fmt gray16le -c:v ffv1"));
}

TEST_P(CommandFaults, ASeekStillArrives) {
  inject_at_each_site(decoder(), {Moment::seeking});
}

TEST_P(CommandFaults, AFileStillOpens) {
  inject_at_each_site(decoder(), {Moment::opening});
}

std::vector<const Strategy*> strategies_on_devices() {
  std::vector<const Strategy*> all = all_strategies();
  std::erase_if(all, [](const Strategy* one) {
    return one->backend == &cpu_backend || one->backend == &gl_backend;
  });
  return all;
}

INSTANTIATE_TEST_SUITE_P(Each, PlaybackFaults, testing::ValuesIn(strategies_on_devices()),
                         strategy_name);
// One strategy for each backend that NVDEC's frames can go to.
INSTANTIATE_TEST_SUITE_P(Each, NvdecFaults,
                         testing::Values(find_strategy("cuda-texture"),
                                         find_strategy("opencl-texture"), find_strategy("cpu-pbo")),
                         strategy_name);
INSTANTIATE_TEST_SUITE_P(Each, DeepGreyFaults, testing::Values(find_strategy("cuda-eglimage")),
                         strategy_name);
INSTANTIATE_TEST_SUITE_P(Each, CommandFaults,
                         testing::Values(find_strategy("opencl-pinned"),
                                         find_strategy("cuda-texture")),
                         strategy_name);

}  // namespace
}  // namespace blitlens::test
