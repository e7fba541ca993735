#include "core/race/race.hpp"

#include <cmath>
#include <future>

#include <gmock/gmock.h>

#include "core/doctor/json.hpp"
#include "core/image/test_pattern.hpp"
#include "core/race/stopwatch.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/faulty_strategy.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/requirements.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr int raced_width = 192;

std::filesystem::path moving_clip() {
  return make_clip("raced.mp4", test_source(raced_width, 108, 12) + "-c:v libx264");
}

std::filesystem::path still_clip() {
  return make_clip("standing.mkv", "-f lavfi -i color=gray:s=192x108 -frames:v 12 -c:v ffv1");
}

/// Runs a race on a separate thread, because a race makes its own GL context current.
std::optional<RaceReport> try_race(RaceSetup setup, const RaceHooks& hooks = {}) {
  setup.frames = std::min(setup.frames, 6);
  return std::async(std::launch::async, [&] { return run_race(context_factory(), setup, hooks); })
      .get();
}

RaceReport race(const RaceSetup& setup, const RaceHooks& hooks = {}) {
  return try_race(setup, hooks).value_or(RaceReport{});
}

/// Applies `Fault` only to frames of the raced size. The strategy then passes the capability probe,
/// whose test pattern has another size, and enters the race.
template <auto Fault>
Frame only_in_the_race(const Frame& frame) {
  return frame.format().size.width == raced_width ? Fault(frame) : frame;
}

template <auto Fault>
RaceReport race_against(const std::filesystem::path& clip, const FilterChain& filters = {}) {
  return race(
      {.file = clip,
       .strategies = {&faulty_strategy<only_in_the_race<Fault>>(), find_strategy("cpu-pbo")},
       .filters = filters,
       .decoder = DecoderChoice::software});
}

void expect_caught(const RaceReport& report, const std::string& reason) {
  ASSERT_EQ(report.ranking.size(), 1);
  EXPECT_EQ(report.ranking[0].strategy->id, "cpu-pbo");
  ASSERT_EQ(report.failures.size(), 1);
  EXPECT_THAT(report.failures[0].reason, HasSubstr(reason));

  const Json entry = Json::parse(to_json(report)).at("strategies").at(1);
  EXPECT_EQ(entry.at("id"), "faulty");
  EXPECT_EQ(entry.at("verified"), false);
  EXPECT_FALSE(entry.contains("rank") || entry.contains("frame_ms"));
  EXPECT_THAT(to_text(report), HasSubstr("    faulty          FAILED: " + reason));
  EXPECT_THAT(to_csv(report), HasSubstr("\r\n1,,faulty,failed,,"));
}

TEST(Race, RanksEveryStrategyThatWorks) {
  // This chain amplifies a rounding error of one level in the conversion to dozens of levels.
  const RaceReport report = race(
      {.file = moving_clip(), .filters = {Filter::parse("sobel:gain=8"), Filter::parse("invert")}});
  for (const Failure& failure : report.failures) {
    ADD_FAILURE() << failure.strategy->id << ": " << failure.reason;
  }
  for (const ProbeResult& probe_result : report.unavailable) {
    EXPECT_FALSE(is_required(probe_result.strategy->id)) << probe_result.strategy->id;
  }
  EXPECT_EQ(report.ranking.size() + report.unavailable.size(), strategies().size());
  Duration faster{};
  for (const RaceResult& result : report.ranking) {
    EXPECT_GE(result.frame_time.median, faster);
    faster = result.frame_time.median;
    EXPECT_EQ(result.statistics.history.size(), 6) << result.strategy->id;
    EXPECT_GT(result.playback_fps, 0);
    EXPECT_EQ(result.rounds.size(), 3);
    EXPECT_GT(result.paced_frame_time.value_or(TimeDistribution{}).median, Duration::zero());
  }
  const Json json = Json::parse(to_json(report));
  for (const Json& entry : json.at("strategies")) {
    for (const Json& stage : entry.value("stages", Json::array())) {
      EXPECT_LE(stage.value("of_pinned", 0.0), 1) << entry.at("id") << stage;
    }
  }
}

TEST(Race, PassesAStrategyWithNoFault) {
  EXPECT_EQ(race_against<no_fault>(moving_clip()).ranking.size(), 2);
}

TEST(Race, CatchesAStaleFrameEvenOnAClipThatStandsStill) {
  expect_caught(race_against<one_late>(moving_clip()), "wrong pixels: after convert");
  expect_caught(race_against<one_late>(still_clip()), "wrong pixels: after convert");
}

TEST(Race, CatchesAWrongPitchEvenBehindAFilterThatHidesIt) {
  expect_caught(race_against<with_short_pitch>(moving_clip()), "wrong pixels: after convert");
  expect_caught(race_against<with_short_pitch>(still_clip(), {Filter::parse("sobel:gain=0")}),
                "wrong pixels: after convert");
}

/// Corrupts only frames that come through playback, which are those with a decoding time.
Frame wrong_in_playback(const Frame& frame) {
  return frame.decode_time ? with_short_pitch(frame) : frame;
}

TEST(Race, CatchesAFaultThatShowsOnlyInPlayback) {
  expect_caught(race_against<wrong_in_playback>(moving_clip()), "wrong pixels");
}

/// A transfer path that is correct only while frames do not overlap. All instances store their
/// frame in one shared buffer, and draw it later, in `finish`.
class SharedBufferPath final : public ForwardingPath, public DeviceFence {
 public:
  using ForwardingPath::ForwardingPath;

  const DeviceFence* start(const Frame& frame, const Work& /*work*/,
                           Recorder& /*recorder*/) override {
    buffer() = frame;
    return this;
  }
  void finish(Recorder& recorder) override { ForwardingPath::start(buffer(), {}, recorder); }

  bool is_signalled() const override { return true; }
  void wait() const override {}

 private:
  static Frame& buffer() {
    static Frame frame;
    return frame;
  }
};

TEST(Race, CatchesFramesThatOverwriteEachOtherOnlyWhenTheyOverlap) {
  Strategy faulty = faulty_strategy<no_fault>();
  faulty.open_path = [](Backends& backends,
                        const gl::Texture& texture) -> std::unique_ptr<TransferPath> {
    return std::make_unique<SharedBufferPath>(
        faulty_strategy<no_fault>().open_path(backends, texture));
  };
  RaceSetup setup{.file = moving_clip(),
                  .strategies = {&faulty, find_strategy("cpu-pbo")},
                  .decoder = DecoderChoice::software};
  expect_caught(race(setup), "wrong pixels");
  setup.overlap = false;
  EXPECT_EQ(race(setup).ranking.size(), 2);
}

Frame too_small_for_960(const Frame& frame) {
  return frame.format().size.width >= 960 ? out_of_memory(frame) : frame;
}

TEST(Race, RanksAStrategyWhoseSweepIsCutShort) {
  const RaceReport report = race({.file = moving_clip(),
                                  .strategies = {&faulty_strategy<too_small_for_960>()},
                                  .sweep = true});
  ASSERT_EQ(report.ranking.size(), 1);
  EXPECT_EQ(report.ranking[0].sweep.points.size(), 3);
  EXPECT_THAT(to_text(report), HasSubstr("cut short at 960x540, out of memory"));
}

TEST(Race, ContinuesWithoutAStrategyThatThrows) {
  expect_caught(race_against<out_of_memory>(moving_clip()), "out of memory");
}

TEST(Race, InterleavesStrategiesAndReportsProgress) {
  std::vector<std::string> turns;
  std::vector<double> progress;
  const auto on_progress = [&](double done, const std::string& doing) {
    if (doing.starts_with("round")) {
      turns.push_back(doing);
      progress.push_back(done * 4);
    }
  };
  std::vector<std::size_t> ranked_so_far;
  const auto on_standings = [&](const RaceReport& standings) {
    ranked_so_far.push_back(standings.ranking.size());
  };
  race({.file = moving_clip(),
        .strategies = {find_strategy("cpu-pbo"), find_strategy("cpu-upload"),
                       find_strategy("cpu-pbo")},
        .frames = 2},
       {.on_progress = on_progress, .on_standings = on_standings});
  EXPECT_THAT(ranked_so_far, ElementsAre(1, 2, 2, 2));
  EXPECT_THAT(turns, ElementsAre("round 1 of 2: cpu-pbo", "round 1 of 2: cpu-upload",
                                 "round 2 of 2: cpu-pbo", "round 2 of 2: cpu-upload"));
  EXPECT_THAT(progress, ElementsAre(0, 1, 2, 3));
}

TEST(Race, StopsWhenAsked) {
  std::stop_source stop;
  int turns = 0;
  const auto on_progress = [&](double /*done*/, const std::string& doing) {
    if (!doing.starts_with("round")) {
      return;
    }
    ++turns;
    if (turns == 2) {
      stop.request_stop();
    }
  };
  EXPECT_FALSE(try_race({.file = moving_clip(), .strategies = {find_strategy("cpu-pbo")}},
                        {on_progress, stop.get_token()}));
  EXPECT_EQ(turns, 2);
}

TEST(Race, GivesAStillPictureNoPlaybackRate) {
  const RaceReport report = race({.file = make_clip("raced.png", test_source(33, 21, 1)),
                                  .strategies = {find_strategy("cpu-pbo")}});
  EXPECT_EQ(report.ranking.at(0).playback_fps, std::nullopt);
  EXPECT_TRUE(Json::parse(to_json(report)).at("strategies").at(0).at("playback_fps").is_null());
  EXPECT_FALSE(report.ranking.at(0).paced_frame_time.has_value());
  EXPECT_EQ(report.decoder.why_not_nvdec, "NVDEC is not used for png");
}

TEST(Race, RefusesARegionOutsideThePictureOnce) {
  EXPECT_THAT(
      [] { race({.file = moving_clip(), .filters = {Filter::parse("invert:region=8x8+500+0")}}); },
      testing::ThrowsMessage<Error>(HasSubstr("outside the 192x108 picture")));
}

/// A race of the table's first strategies, with these times in microseconds for their rounds.
RaceReport race_with_rounds(const std::vector<std::vector<int>>& rounds_of_each) {
  RaceReport report;
  for (const std::vector<int>& rounds : rounds_of_each) {
    RaceResult result{&strategies()[report.ranking.size()]};
    for (const int time : rounds) {
      result.rounds.emplace_back(std::chrono::microseconds(time));
    }
    result.frame_time = distribution_of(result.rounds).value_or(TimeDistribution{});
    report.ranking.push_back(result);
  }
  return report;
}

TEST(RaceReport, IsTooCloseToCallWithinTheSpreadBetweenRounds) {
  const RaceReport report = race_with_rounds({{218, 222, 229}, {231, 235, 240}, {600, 610, 900}});
  const std::string sentence =
      "Too close to call: cpu-upload and cpu-pbo take 0.222 to 0.235 ms a frame, and that gap is "
      "within the spread between rounds. opencv-umat takes 2.7 times as long.";
  EXPECT_THAT(to_text(report), testing::EndsWith(sentence + '\n'));
  EXPECT_THAT(to_csv(report),
              testing::AllOf(testing::StartsWith("schema,rank,strategy,status,frame_ms_median,"),
                             HasSubstr(",opencv,ffmpeg,round_ms_min,"),
                             HasSubstr(",0.2310,0.2400,yes,,\"" + sentence + "\"\r\n"),
                             HasSubstr(",0.6000,0.9000,no,,")));
  const Json json = Json::parse(to_json(report));
  EXPECT_EQ(json.at("schema"), 1);
  EXPECT_EQ(json.at("too_close_to_call"), true);
  EXPECT_EQ(json.at("conclusion"), sentence);
  const Json& second = json.at("strategies").at(1);
  EXPECT_EQ(second.at("rank"), 2);
  EXPECT_EQ(second.at("among_fastest"), true);
  EXPECT_EQ(second.at("round_ms").size(), 3);
  EXPECT_EQ(json.at("strategies").at(2).at("among_fastest"), false);
}

TEST(RaceReport, NamesAWinnerOnlyByAGapThatWouldRepeat) {
  const auto conclusion = [](const std::vector<std::vector<int>>& rounds) {
    return conclusion_of(race_with_rounds(rounds));
  };
  EXPECT_EQ(conclusion({{221, 222, 223}, {234, 235, 236}}).sentence,
            "cpu-upload is the fastest, at 0.222 ms a frame. cpu-pbo takes 6% longer.");
  EXPECT_THAT(conclusion({{222, 222, 222}, {226, 226, 226}}).sentence,
              HasSubstr("too small to repeat"));
  EXPECT_THAT(conclusion({{222}, {900}}).sentence, HasSubstr("Too close to call from one round"));
  // An unsteady strategy that is far behind is no rival.
  EXPECT_FALSE(conclusion({{221, 222, 223}, {9000, 9000, 40000}}).is_too_close());
  EXPECT_EQ(conclusion({{221, 222, 223}, {250, 250, 250}, {200, 260, 280}}).contenders, 3);
  EXPECT_EQ(conclusion({{222}}).sentence,
            "Only cpu-upload finished the race, at 0.222 ms a frame.");
  EXPECT_EQ(conclusion({}).contenders, 0);
}

TEST(RaceReport, KeepsAFilesNameAsText) {
  RaceReport report;
  report.name = "=cmd(\"a,b\")\n\xff.mp4";
  report.ranking.push_back({find_strategy("cpu-pbo")});
  EXPECT_THAT(to_csv(report), HasSubstr(",\"'=cmd(\"\"a,b\"\")\n\xff.mp4\","));
  EXPECT_EQ(Json::parse(to_json(report)).at("source").at("file"), "=cmd(\"a,b\")\n\uFFFD.mp4");
  report.name = "plain.mp4";
  EXPECT_THAT(to_csv(report), Not(HasSubstr("'")));
}

Sweep sweep_of(double fixed_ms, double ms_per_megapixel) {
  Sweep sweep;
  for (const Size size : sweep_sizes) {
    const double ms = fixed_ms + (ms_per_megapixel * static_cast<double>(size.area()) / 1e6);
    sweep.points.push_back({size, Duration(std::llround(ms * 1e6))});
  }
  return sweep;
}

TEST(Sweep, FindsWhereBandwidthTakesOver) {
  const Sweep::Line line = sweep_of(0.9216, 1).fit();
  EXPECT_NEAR(line.fixed_ms, 0.9216, 1e-4);
  EXPECT_NEAR(line.ms_per_megapixel, 1, 1e-4);
  EXPECT_EQ(crossover_text(line), "at about 1280x720");
}

TEST(Sweep, ClaimsNothingBeyondItsSizes) {
  EXPECT_EQ(crossover_text(sweep_of(0.35, 0.004).fit()), "above 3840x2160");
  EXPECT_EQ(crossover_text(sweep_of(0.35, -0.004).fit()), "above 3840x2160");
  EXPECT_EQ(crossover_text(sweep_of(-0.001, 2).fit()), "below 120x68");
}

TEST(Stopwatch, DoesNotCountAFrameThatWasLeftDue) {
  Pipeline pipeline;
  pipeline.configure({find_strategy("opencl-pinned")});
  pipeline.submit(make_test_pattern({nv12, {64, 48}}, 1));
  Recorder untimed;
  const PlaybackResult played =
      time_playback(pipeline, {counting_clip(), DecoderChoice::software, 2, 3}, untimed);
  EXPECT_EQ(played.last.presentation.number, 4);
}

}  // namespace
}  // namespace blitlens::test
