#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "core/timing/link.hpp"
#include "core/timing/recorder.hpp"
#include "core/timing/statistics.hpp"
#include "core/timing/trace.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

constexpr Stage upload = Stage::copy("upload", Memory::pinned, Memory::cuda, 8'000'000);

struct FakeSpan final : GpuSpan {
  void begin() override {}
  void end() override {}
  bool is_ready() override { return ready; }
  std::optional<Duration> elapsed() override {
    EXPECT_TRUE(ready) << "reading a span early stalls";
    return 3ms;
  }

  bool ready = false;
};

class RecorderTest : public testing::Test {
 protected:
  std::shared_ptr<FakeSpan> record(Generation generation) {
    std::shared_ptr<FakeSpan> span = pool.take();
    recorder.begin_frame({generation}, nullptr);
    recorder.time(upload, span, [] {});
    recorder.end_frame();
    recorder.collect();
    return span;
  }

  SpanPool<FakeSpan> pool;
  std::vector<FrameTimings> delivered;
  Recorder recorder{[this](const FrameTimings& timings) { delivered.push_back(timings); }};
};

TEST_F(RecorderTest, HoldsAFrameBackUntilItsDeviceTimesArriveAndKeepsTheOrder) {
  const auto first = record(1);
  record(2)->ready = true;
  recorder.collect();
  EXPECT_TRUE(delivered.empty());

  first->ready = true;
  recorder.collect();
  ASSERT_EQ(delivered.size(), 2);
  EXPECT_EQ(delivered[0].generation, 1);
  EXPECT_EQ(delivered[0].stages.at(0).gpu, 3ms);
  EXPECT_FALSE(recorder.has_pending());
}

TEST_F(RecorderTest, GivesUpOnLateTimesRatherThanWait) {
  for (int frame = 0; frame < 20; ++frame) {
    record(1);
  }
  ASSERT_FALSE(delivered.empty());
  EXPECT_FALSE(delivered[0].stages.at(0).gpu.has_value());
}

TEST_F(RecorderTest, ReusesSpansOnceTheyAreRead) {
  FakeSpan* first = record(1).get();
  EXPECT_NE(record(1).get(), first);
  first->ready = true;
  recorder.collect();
  EXPECT_EQ(record(1).get(), first);
}

TEST_F(RecorderTest, KeepsTheTimingsOfTwoOpenFramesApart) {
  recorder.begin_frame({1}, nullptr);
  recorder.time(Stage::wait("first begins"), [] {});
  recorder.begin_frame({2}, nullptr);
  recorder.time(Stage::wait("second begins"), [] {});
  recorder.resume_oldest();
  recorder.time(Stage::wait("first ends"), [] {});
  recorder.end_frame();
  recorder.abandon_open_frames();
  recorder.collect();
  ASSERT_EQ(delivered.size(), 1);
  ASSERT_EQ(delivered[0].stages.size(), 2);
  EXPECT_EQ(delivered[0].stages[1].stage.name, "first ends");
  EXPECT_FALSE(recorder.has_pending());
}

TEST(Links, RateATransferAgainstItsOwnDeviceAndDirection) {
  const Links links{.cuda = Link{8, 10, Pcie{3, 16}}, .gl = Link{5}};
  const auto use = [&](Memory from, Memory to) {
    return links.use_by({Stage::copy("", from, to, 4'000'000), TimeDistribution{1ms}})
        .value_or(LinkUse{});
  };
  EXPECT_DOUBLE_EQ(use(Memory::pinned, Memory::cuda).of_peak(), 0.5);
  EXPECT_DOUBLE_EQ(use(Memory::cuda, Memory::host).of_peak(), 0.4);
  EXPECT_NEAR(use(Memory::cuda, Memory::host).of_link(), 4 / 15.754, 1e-4);
  EXPECT_DOUBLE_EQ(use(Memory::host, Memory::gl).of_link(), 0.8);
  EXPECT_EQ(use(Memory::host, Memory::opencl).rate, 0);
  EXPECT_EQ(use(Memory::cuda, Memory::gl).rate, 0);
  EXPECT_DOUBLE_EQ((Pcie{2, 4}.theoretical_rate()), 2);
  EXPECT_FALSE(pcie_of("").has_value());
}

TEST(Links, HaveACeilingThatNoTransferExceeds) {
  // Both the probe and the bus's reported speed are below what the upload reaches: 8 GB/s in most
  // frames, and 10 in its fastest.
  Links links{.cuda = Link{5, 3, Pcie{1, 16}}};
  Statistics statistics;
  for (int i = 0; i < 40; ++i) {
    statistics.add({1, {{upload, 1us, i % 10 == 0 ? 800us : 1000us}}});
  }
  const Summary summary = statistics.summary();
  const LinkUse use = links.use_by(summary.stages.at(0)).value_or(LinkUse{});
  EXPECT_DOUBLE_EQ(use.peak_rate, 10);
  EXPECT_DOUBLE_EQ(use.of_link(), 0.8);
  EXPECT_FALSE(use.of_pcie().has_value());

  // A slower transfer in that direction then has the same ceiling.
  links.include(summary.stages);
  EXPECT_DOUBLE_EQ(links.use_by({upload, TimeDistribution{4ms}}).value_or(LinkUse{}).of_peak(),
                   0.2);
  EXPECT_EQ(links.cuda.value_or(Link{}).download_rate, 3);
}

TEST(FrameTimings, CountsOnlyCopiesThatCrossBetweenHostAndDevice) {
  const FrameTimings timings{.stages = {{Stage::copy("", Memory::host, Memory::pinned, 1)},
                                        {Stage::copy("", Memory::pinned, Memory::cuda, 10)},
                                        {Stage::kernel("", Memory::cuda, 100)},
                                        {Stage::copy("", Memory::opencl, Memory::host, 1000)},
                                        {Stage::copy("", Memory::gl, Memory::gl, 10000)}}};
  EXPECT_EQ(timings.host_bytes(), 1010);
}

TEST(Trace, PutsDecodersThatWorkAtOnceOnTracksOfTheirOwn) {
  Trace trace;
  const auto origin = Clock::now();
  for (const auto start : {0ms, 2ms, 6ms}) {
    const StageTiming entry{
        .stage = {"decode", StageKind::decode}, .cpu = 5ms, .cpu_start = origin + start};
    trace.add("any", {.stages = {entry}});
  }
  const nlohmann::json json = nlohmann::json::parse(trace.to_json());
  std::vector<nlohmann::json> slices;
  std::ranges::copy_if(json.at("traceEvents"), std::back_inserter(slices),
                       [](const nlohmann::json& event) { return event.at("ph") == "X"; });
  ASSERT_EQ(slices.size(), 3);
  EXPECT_NE(slices[1].at("tid"), slices[0].at("tid"));
  EXPECT_EQ(slices[2].at("tid"), slices[0].at("tid"));
  EXPECT_NEAR(slices[1].at("ts").get<double>() - slices[0].at("ts").get<double>(), 2000, 0.01);
}

TEST(Statistics, GivesMedianP95AndRate) {
  Statistics statistics;
  for (int i = 100; i >= 1; --i) {
    statistics.add({1, {{upload, 1us, i * 40us}}, i * 1ms});
  }
  const Summary summary = statistics.summary();
  EXPECT_EQ(summary.frame_time.value_or(TimeDistribution{}).median, 50ms);
  EXPECT_EQ(summary.frame_time.value_or(TimeDistribution{}).p95, 95ms);
  EXPECT_DOUBLE_EQ(summary.stages.at(0).gigabytes_per_second().value_or(0), 4);
  EXPECT_EQ(summary.host_bytes, upload.bytes);
}

TEST(Statistics, RatesGoByTheClockThatLimitsTheStage) {
  const auto rate = [](const Stage& stage) {
    return StageSummary{stage, TimeDistribution{8ms}, TimeDistribution{2ms}}
        .gigabytes_per_second()
        .value_or(0);
  };
  EXPECT_DOUBLE_EQ(rate(upload), 1);
  EXPECT_DOUBLE_EQ(rate(Stage::kernel("", Memory::cuda, upload.bytes)), 4);
  EXPECT_EQ(rate({"", StageKind::decode, Memory::host, Memory::host, upload.bytes}), 0);
}

TEST(Statistics, DoesNotCreditLateSamplesToTheNextGeneration) {
  Statistics statistics;
  statistics.add({1, {{upload, 9ms}}, 9ms});
  statistics.add({2, {{upload, 1ms}}, 1ms});
  statistics.add({1, {{upload, 9ms}}, 9ms});
  const Summary summary = statistics.summary();
  EXPECT_EQ(summary.stages.at(0).cpu.value_or(TimeDistribution{}).p95, 1ms);
  EXPECT_EQ(summary.frame_time.value_or(TimeDistribution{}).p95, 1ms);
  EXPECT_FALSE(summary.stages.at(0).gpu.has_value());
}

TEST(Statistics, DividesAFrameWithoutAddingItsWaits) {
  Statistics statistics;
  const Stage blur = Stage::kernel("blur", Memory::cuda, 1);
  const Stage on_device = Stage::copy("to texture", Memory::gl, Memory::gl, 1);
  statistics.add(
      {1,
       {{upload, 1us, 2ms}, {blur, 1us, 5ms}, {on_device, 1us, 1ms}, {Stage::wait("done"), 7ms}},
       9ms});
  const Breakdown shares = statistics.summary().breakdown.value_or(Breakdown{});
  EXPECT_EQ(shares.transfer, 3ms);
  EXPECT_EQ(shares.host_transfer, 2ms);
  EXPECT_EQ(shares.kernel, 5ms);
  EXPECT_EQ(shares.synchronisation, 1ms);
}

TEST(Statistics, DoesNotCallQueueingBehindAnotherFrameSynchronisation) {
  Statistics statistics;
  const auto start = Clock::now();
  // Each frame runs for 10 ms, after queueing for 20 ms behind earlier frames.
  for (int i = 0; i < 9; ++i) {
    statistics.add(
        {1, {{Stage::kernel("blur", Memory::cuda, 1), 1us, 10ms}}, 30ms, start + (i * 10ms)});
  }
  const Summary summary = statistics.summary();
  EXPECT_EQ(summary.frame_time.value_or(TimeDistribution{}).median, 10ms);
  EXPECT_EQ(summary.queued.value_or(TimeDistribution{}).median, 20ms);
  EXPECT_EQ(summary.breakdown.value_or(Breakdown{}).whole(), 10ms);
  EXPECT_EQ(summary.breakdown.value_or(Breakdown{}).kernel, 10ms);
  EXPECT_EQ(summary.breakdown.value_or(Breakdown{}).synchronisation, 0ms);
}

TEST(Statistics, ForgetsBeyondItsWindow) {
  Statistics statistics(2);
  for (const auto time : {9ms, 1ms, 1ms}) {
    statistics.add({1, {{upload, time}}, time});
  }
  EXPECT_EQ(statistics.summary().stages.at(0).cpu.value_or(TimeDistribution{}).p95, 1ms);
  EXPECT_EQ(statistics.summary().history.size(), 2);
}

}  // namespace
}  // namespace blitlens
