#include "core/doctor/bottleneck.hpp"

#include <gmock/gmock.h>

namespace blitlens {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::EndsWith;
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
  Stage stage = Stage::kernel("gaussian", Memory::cuda, 1);
  stage.filters = {0, 1};
  return {stage, 10us, time};
}

StageTiming copying(std::string_view name, Memory from, Memory to, Duration time) {
  return {Stage::copy(name, from, to, 1000), time};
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
              AllOf(HasSubstr("50% of the frames"), HasSubstr("refreshes faster")));
  EXPECT_EQ(bottleneck_of("cuda-texture", {blurring(30ms)}, 31ms).kind, Kind::kernel);
  run.frame_interval = 40ms;
  EXPECT_THAT(bottleneck_of("cuda-texture", {blurring(2ms)}, 2400us).sentence,
              EndsWith("never shown; try a smaller window."));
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

TEST_F(BottleneckTest, BlamesASwitchOnlyWhereOneGpuRunsTheKernelsAndOpenGl) {
  for (const bool cuda_drives_gl : {false, true}) {
    diagnosis.system.components = {{.key = "cuda", .shares_gpu_with_gl = cuda_drives_gl}};
    for (const Strategy& strategy : strategies()) {
      const Bottleneck found = bottleneck_of(strategy.id, {blurring(30us)}, 400us);
      const Memory memory = strategy.backend->memory;
      EXPECT_EQ(found.kind, Kind::synchronisation);
      EXPECT_EQ(found.sentence.find("switching") != std::string::npos,
                (strategy.transfer_kind != TransferKind::through_host && memory != Memory::gl) ||
                    (cuda_drives_gl && memory == Memory::cuda))
          << strategy.id << ": " << found.sentence;
      if (is_on_host(memory)) {
        EXPECT_THAT(found.sentence, AllOf(Not(HasSubstr("launching")), Not(HasSubstr("cuda"))));
      }
    }
  }
  EXPECT_THAT(
      bottleneck_of("cuda-texture", {{Stage::wait(free_texture_stage), 3ms}, blurring(30us)}, 4ms)
          .sentence,
      AllOf(HasSubstr("an earlier texture"), Not(HasSubstr("switching"))));
}

TEST_F(BottleneckTest, SuggestsGlComputeOnlyOnAGpuAndNothingSlowerInItsPlace) {
  EXPECT_THAT(bottleneck_of("gl-compute", {blurring(2ms)}, 3ms).sentence,
              EndsWith("try a lighter filter."));
  const StageTiming download = copying("from NVDEC", Memory::cuda, Memory::pinned, 1ms);
  EXPECT_THAT(bottleneck_of("gl-compute", {download, blurring(2ms)}, 3ms).sentence,
              EndsWith("or cuda-texture."));

  diagnosis.probe_results = {{find_strategy("gl-compute")}};
  const StageTiming upload = copying("to texture", Memory::pinned, Memory::gl, 2ms);
  EXPECT_THAT(bottleneck_of("cpu-pbo", {upload}, 3ms).sentence, HasSubstr("gl-compute"));
  diagnosis.system.components = {{.key = "gl", .facts = {{"renderer", "llvmpipe (LLVM 15)"}}}};
  EXPECT_THAT(bottleneck_of("cpu-pbo", {upload}, 3ms).sentence, Not(HasSubstr("gl-compute")));
}

TEST_F(BottleneckTest, SuggestsOnlyWhatShortensTheSlowCopy) {
  const auto verdict_on = [&](std::string_view id, const StageTiming& input) {
    return bottleneck_of(id, {input, blurring(30us)}, 3ms).sentence;
  };
  const StageTiming upload = copying("upload", Memory::pinned, Memory::cuda, 2ms);
  EXPECT_THAT(verdict_on("cuda-pinned", upload), EndsWith("; try a smaller picture."));
  EXPECT_THAT(
      verdict_on("cpu-upload", copying("from NVDEC", Memory::cuda, Memory::pinned, 2ms)),
      EndsWith("; try reading NVDEC's frames on the device (cuda-texture) or software decoding."));
  StageTiming for_comparison = upload;
  for_comparison.stage.is_extra = true;
  EXPECT_THAT(verdict_on("cuda-texture", for_comparison), HasSubstr("turning off the comparison"));

  run.nvdec_is_turned_off = true;
  EXPECT_THAT(verdict_on("cuda-pinned", upload), EndsWith("; try NVDEC, which needs no upload."));
  EXPECT_THAT(verdict_on("opencl-pinned", copying("upload", Memory::pinned, Memory::opencl, 2ms)),
              Not(HasSubstr("NVDEC")));
  const StageTiming result = copying("to texture", Memory::gl, Memory::gl, 2ms);
  EXPECT_THAT(bottleneck_of("cuda-pbo", {blurring(30us), result}, 3ms).sentence,
              EndsWith("; try a direct strategy (cuda-texture)."));

  // An OpenCL kernel rules the CUDA strategies out.
  const StageTiming own_kernel{Stage::kernel("kernel", Memory::opencl, 1), 10us};
  EXPECT_THAT(bottleneck_of("opencl-pbo", {own_kernel, result}, 3ms).sentence,
              EndsWith("; try a direct strategy (opencl-texture)."));
}

TEST_F(BottleneckTest, BlamesAFilterOrACodecOnlyIfThereIsOne) {
  const StageTiming deinterlacing{Stage::kernel("deinterlace", Memory::cuda, 1), 2ms};
  EXPECT_THAT(bottleneck_of("cuda-texture", {deinterlacing}, 3ms).sentence,
              Not(HasSubstr("filter")));
  EXPECT_THAT(bottleneck_of("cuda-texture", {blurring(2ms)}, 3ms).sentence,
              HasSubstr("a lighter filter"));
  const StageTiming repacking{{repack_stage, StageKind::decode}, 9ms};
  EXPECT_THAT(
      bottleneck_of("cuda-texture", {decoding(1ms), repacking, blurring(2ms)}, 3ms).sentence,
      HasSubstr("no repacking"));
  run.is_uncompressed = true;
  EXPECT_THAT(bottleneck_of("cuda-texture", {decoding(9ms), blurring(2ms)}, 3ms).sentence,
              Not(HasSubstr("codec")));
}

TEST_F(BottleneckTest, QuotesTheFrameTimeThatTheOverlayShows) {
  // Each frame takes 27.6 ms of its own, after 2.5 ms behind the previous one.
  Statistics statistics;
  const auto start = Clock::now();
  for (int i = 0; i < 9; ++i) {
    statistics.add({1, {blurring(20ms)}, 30100us, start + (i * 27600us)});
  }
  run.strategy = find_strategy("cuda-texture");
  run.pipeline = statistics.summary();
  EXPECT_EQ(run.pipeline.frame_time.value_or(TimeDistribution{}).median, 27600us);
  EXPECT_THAT(find_bottleneck(run, diagnosis).value_or(Bottleneck{}).sentence,
              HasSubstr("20.0 of 27.6 ms"));
}

TEST_F(BottleneckTest, SaysNothingWithoutStatistics) {
  EXPECT_FALSE(find_bottleneck(run, diagnosis));
}

}  // namespace
}  // namespace blitlens
