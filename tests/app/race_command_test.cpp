#include <map>

#include <nlohmann/json.hpp>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/program.hpp"
#include "tests/support/requirements.hpp"

namespace blitlens::test {
namespace {

using testing::ContainsRegex;

std::string race_on_clip(const std::string& options) {
  return fmt::format("race {} --frames 3 {}",
                     quoted(make_clip("a, \"race\".mp4", test_source(160, 90, 9) + "-c:v libx264")),
                     options);
}

TEST(RaceCommand, PrintsTheJsonThatScriptsRelyOn) {
  const Outcome outcome =
      blitlens(race_on_clip("--json --decoder software --filter invert --cache 64"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report.at("schema"), 1);
  EXPECT_NE(report.at("system").at("gl").at("version"), "");
  EXPECT_NE(report.at("system").at("ffmpeg").at("version"), "");
  EXPECT_EQ(report.at("source").at("decoder"), "software");
  EXPECT_EQ(report.at("source").at("decoders"), 1);
  EXPECT_EQ(report.at("cache_mib"), 64);
  EXPECT_EQ(report.at("source").at("file"), "a, \"race\".mp4");
  EXPECT_EQ(report.at("filters"), nlohmann::json({"invert"}));
  ASSERT_EQ(report.at("strategies").size(), strategies().size());
  for (const auto& entry : report.at("strategies")) {
    if (!entry.at("available")) {
      EXPECT_FALSE(is_required(entry.at("id").get<std::string>())) << entry;
      EXPECT_NE(entry.at("reason"), "");
      continue;
    }
    EXPECT_EQ(entry.at("verified"), true);
    EXPECT_LE(entry.at("max_error"), 1);
    EXPECT_GT(entry.at("frame_ms").at("median"), 0);
    EXPECT_GE(entry.at("frame_ms").at("p95"), entry.at("frame_ms").at("median"));
    EXPECT_GT(entry.at("playback_fps"), 0);
    EXPECT_GE(entry.at("host_bytes_per_frame"), 160 * 90 * 3 / 2);
    std::vector<std::string> kernels;
    for (const auto& stage : entry.at("stages")) {
      EXPECT_TRUE(stage.contains("bytes") && stage.contains("gpu_ms")) << stage;
      EXPECT_GE(stage.at("cpu_ms").at("median"), 0);
      if (stage.at("kind") == "kernel") {
        kernels.push_back(stage.at("name"));
      }
    }
    EXPECT_THAT(kernels, testing::ElementsAre("convert+invert"));
  }
}

TEST(RaceCommand, RanksAListOnTheDemoClipAndSweepsWithNoDisplay) {
  const Outcome outcome =
      blitlens("race --frames 1 --strategy cpu-pbo,cpu-upload --no-overlap --sweep", no_display);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out,
              ContainsRegex("^Demo clip: 1280x720.*overlap off.*\n 1  cpu-.*\n 2  cpu-"));
  EXPECT_THAT(outcome.out, ContainsRegex("\n    cpu-pbo( +[0-9.]+){8}  (at about|above|below) "));
  EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("opencl")));
}

TEST(RaceCommand, WritesATraceWhoseSlicesFollowEachOtherAndTheirCauses) {
  const Strategy* traced =
      find_strategy(is_required("cuda-pinned") ? "cuda-pinned" : "opencl-pinned");
  skip_if_refused(traced->id, shared_pipeline().prober().refusal_of(*traced));
  if (IsSkipped()) {
    return;
  }
  ASSERT_EQ(blitlens(race_on_clip(fmt::format("--decoder software --strategy {} --trace t.json",
                                              traced->id)))
                .status,
            0);
  const auto events =
      nlohmann::json::parse(read_file(scratch_folder() / "t.json")).at("traceEvents");

  std::map<int, std::string> tracks;
  std::map<int, double> busy_until;
  std::map<std::string, std::vector<double>> starts;
  for (const auto& event : events) {
    const int track = event.at("tid");
    if (event.at("name") == "thread_name") {
      tracks[track] = event.at("args").at("name");
    } else if (event.at("ph") == "X") {
      const double start = event.at("ts");
      EXPECT_GE(start, busy_until[track]) << event;
      busy_until[track] = start + event.at("dur").get<double>();
      starts[tracks.at(track) + '/' + event.at("name").get<std::string>()].push_back(start);
    }
  }
  for (const char* slice :
       {"race/playback", "decoder thread/decode", "device: upload/upload",
        "device: download/download", "device: GL/to texture", "device: GL/draw"}) {
    EXPECT_TRUE(starts.contains(slice)) << slice;
  }
  // The trace must give the device's timestamps on the host's clock.
  const std::vector<double>& queued = starts["pipeline thread/convert"];
  const std::vector<double>& ran = starts["device: kernels/convert"];
  ASSERT_EQ(ran.size(), queued.size());
  ASSERT_GE(ran.size(), 6);
  for (std::size_t i = 0; i < ran.size(); ++i) {
    EXPECT_GT(ran[i], queued[i] - 5000);
    EXPECT_LT(ran[i], starts["pipeline thread/to texture"].at(i) + 5000);
  }
}

#ifdef BLITLENS_HAS_CUDA
TEST(RaceCommand, NamesItsStagesToAnNvtxProfiler) {
  const Outcome outcome =
      blitlens(race_on_clip("--strategy cpu-pbo --filter sobel"),
               "env NVTX_INJECTION64_PATH=" + quoted(built_program_path("nvtx-listener")));
  for (const std::string range : {"decode", "convert", "sobel", "to texture", "draw"}) {
    EXPECT_THAT(outcome.err, testing::HasSubstr("NVTX " + range + '\n'));
  }
}
#endif

TEST(RaceCommand, FailsWithTheCauseBeforeItRaces) {
  expect_failure(blitlens(race_on_clip("--strategy cpu-pbo,cuda-pbo"), no_gpu_api), 1,
                 "cuda-pbo is unavailable: ");
  expect_failure(blitlens(race_on_clip("--decoder nvdec"), no_gpu_api), 1,
                 "NVDEC is unavailable: ");
  expect_failure(blitlens(race_on_clip("--trace no/such.json")), 1,
                 "no/such.json: cannot be written");
  expect_failure(blitlens("race absent.mp4"), 1, "absent.mp4: no such file");
  expect_failure(blitlens("race --frames 0"), 2, "from 1 to 100000, not '0'");
  expect_failure(blitlens("race --strategy cpu-pbo,fast"), 2, "there is no strategy 'fast'");
  const std::string clip = quoted(counting_clip());
  expect_failure(blitlens("race " + clip + " --trace " + clip), 2, "its own input");
}

}  // namespace
}  // namespace blitlens::test
