#include "core/doctor/bottleneck.hpp"

#include <gmock/gmock.h>

namespace blitlens {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Kind = Bottleneck::Kind;

StageTiming decoding(Duration time) {
  return {{"decode", StageKind::decode}, time};
}

StageTiming downloading(Duration time) {
  return {Stage::copy("download", Memory::cuda, Memory::host, 32'000'000), time, time};
}

StageTiming blurring(Duration time) {
  return {Stage::kernel("gaussian", Memory::cuda, 1), 10us, time};
}

class BottleneckTest : public testing::Test {
 protected:
  BottleneckTest() {
    for (const Strategy& strategy : strategies()) {
      diagnosis.probe_results.push_back({&strategy});
    }
    diagnosis.automatic = find_strategy("cuda-texture");
    diagnosis.system.links.cuda = Link{50, 50, Pcie{5, 16}};
  }

  Bottleneck bottleneck_of(std::string_view id, std::vector<StageTiming> stages, Duration whole) {
    Statistics statistics;
    statistics.add({1, std::move(stages), whole});
    run.strategy = find_strategy(id);
    run.pipeline = statistics.summary();
    return find_bottleneck(run, diagnosis).value_or(Bottleneck{});
  }

  Diagnosis diagnosis;
  RunStatistics run{.is_playing = true, .frame_interval = 16ms, .draw = 50us};
};

TEST_F(BottleneckTest, SuggestsPinnedMemoryAndARegisteredStrategyForASlowTransfer) {
  EXPECT_EQ(bottleneck_of("cuda-pageable", {decoding(1ms), blurring(1ms), downloading(18ms)}, 20ms)
                .sentence,
            "Transfer limits this run: “download” takes 18.0 of 20.0 ms, at 3% of the link; try "
            "pinned memory (cuda-pinned) or a registered strategy (cuda-texture).");
}

TEST_F(BottleneckTest, AboveSixtyPerCentOfTheLinkIsNearItsLimit) {
  // At 60% of the link's 63 GB/s, this download takes 846 µs.
  EXPECT_THAT(
      bottleneck_of("cuda-pageable", {downloading(830us)}, 1ms).sentence,
      AllOf(HasSubstr("near its limit"), HasSubstr("registered"), Not(HasSubstr("pinned"))));
  EXPECT_THAT(bottleneck_of("cuda-pageable", {downloading(860us)}, 1ms).sentence,
              AllOf(Not(HasSubstr("near its limit")), HasSubstr("pinned memory")));
}

TEST_F(BottleneckTest, NamesOverlapOnlyWhenItIsOff) {
  EXPECT_THAT(bottleneck_of("cuda-pinned", {downloading(2ms)}, 3ms).sentence,
              Not(HasSubstr("overlap")));
  run.overlap = false;
  EXPECT_THAT(bottleneck_of("cuda-pinned", {downloading(2ms)}, 3ms).sentence,
              HasSubstr("try overlap or a registered strategy"));
}

TEST_F(BottleneckTest, SuggestsOnlyWhatWorksHere) {
  for (ProbeResult& probe_result : diagnosis.probe_results) {
    if (probe_result.strategy->backend != &cpu_backend) {
      probe_result.refusal = Refusal{};
    }
  }
  const StageTiming upload{Stage::copy("to texture", Memory::host, Memory::gl, 1000), 2ms};
  EXPECT_THAT(bottleneck_of("cpu-upload", {upload}, 3ms).sentence,
              HasSubstr("; try pinned memory (cpu-pbo)."));
  EXPECT_THAT(bottleneck_of("cpu-pbo", {upload}, 3ms).sentence,
              HasSubstr("; try a smaller picture."));
}

TEST_F(BottleneckTest, SuggestsMappingWhereTheDeviceSharesTheHostsMemory) {
  diagnosis.system.components = {{"opencl", "", {{"shares_host_memory", "yes"}}}};
  EXPECT_THAT(bottleneck_of("opencl-pinned", {downloading(2ms)}, 3ms).sentence,
              HasSubstr("(opencl-mapped)"));
  EXPECT_THAT(bottleneck_of("opencl-mapped", {downloading(2ms)}, 3ms).sentence,
              Not(HasSubstr("memory")));
}

TEST_F(BottleneckTest, SaysWhenThereIsTimeToSpare) {
  EXPECT_THAT(bottleneck_of("cuda-texture", {decoding(6ms), blurring(200us)}, 600us).sentence,
              testing::StartsWith("This run keeps up, and decoding would limit it first: "));
  EXPECT_THAT(bottleneck_of("cuda-texture", {decoding(15ms), blurring(200us)}, 600us).sentence,
              testing::StartsWith("Decoding limits this run: "));
}

TEST_F(BottleneckTest, TellsTheFiveLimitsApart) {
  EXPECT_EQ(bottleneck_of("cuda-texture", {decoding(6ms), blurring(200us)}, 600us).kind,
            Kind::decode);
  EXPECT_EQ(bottleneck_of("cuda-texture", {decoding(100us), blurring(2ms)}, 2400us).kind,
            Kind::kernel);
  EXPECT_EQ(bottleneck_of("cuda-texture", {decoding(100us), blurring(30us)}, 400us).kind,
            Kind::synchronisation);
  EXPECT_EQ(bottleneck_of("cuda-pinned", {blurring(30us), downloading(700us)}, 1ms).kind,
            Kind::transfer);
  run.draw = 9ms;
  EXPECT_EQ(bottleneck_of("cuda-texture", {decoding(6ms), blurring(200us)}, 600us).kind,
            Kind::display);
}

TEST_F(BottleneckTest, BlamesTheDisplayOnlyForFramesThatWereReadyInTime) {
  run.skipped_fraction = 0.5;
  EXPECT_THAT(bottleneck_of("cuda-texture", {blurring(2ms)}, 2400us).sentence,
              HasSubstr("50% of the frames"));
  EXPECT_EQ(bottleneck_of("cuda-texture", {blurring(30ms)}, 31ms).kind, Kind::kernel);
}

TEST_F(BottleneckTest, SharesTheDecodingTimeAmongTheDecoders) {
  EXPECT_EQ(bottleneck_of("cuda-texture", {decoding(6ms), blurring(2ms)}, 2400us).kind,
            Kind::decode);
  run.decoders = 4;
  EXPECT_EQ(bottleneck_of("cuda-texture", {decoding(6ms), blurring(2ms)}, 2400us).kind,
            Kind::kernel);
}

TEST_F(BottleneckTest, DoesNotBlameTheDecoderForAPausedPicture) {
  run.is_playing = false;
  EXPECT_EQ(bottleneck_of("cuda-texture", {decoding(90ms), blurring(2ms)}, 2400us).kind,
            Kind::kernel);
}

TEST_F(BottleneckTest, SaysNothingWithoutStatistics) {
  EXPECT_FALSE(find_bottleneck(run, diagnosis));
}

}  // namespace
}  // namespace blitlens
