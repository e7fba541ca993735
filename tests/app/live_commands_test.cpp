// The program's commands on pipes and streams.
#include <future>
#include <thread>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/counting_pipe.hpp"
#include "tests/support/program.hpp"
#include "tests/support/servers.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr auto on_cpu_alone = "--strategy cpu-pbo --decoder software";

/// 50 frames in 2 s, with sound. The demuxer holds none of them back.
std::filesystem::path clip_to_pipe() {
  return make_clip("to-pipe.nut", test_source(64, 48, 50) +
                                      "-f lavfi -i sine=d=2:r=8000 -pix_fmt yuv420p -c:v rawvideo "
                                      "-c:a pcm_s16le");
}

std::string piped_clip() {
  return fmt::format("cat {} |", quoted(clip_to_pipe()));
}

/// Records a FIFO that stays open after the clip. Runs `then` once the output has appeared.
Outcome record_open_pipe(const std::string& output, const std::string& options,
                         const std::string& then) {
  return run(fmt::format(
      "rm -f open.fifo {0}; mkfifo open.fifo; exec 3<>open.fifo; cat {1} >open.fifo 3>&- & "
      "{2} export open.fifo -o {0} {3} {4} & recorder=$!; "
      "for i in $(seq 600); do test -e {0} && break; sleep 0.1; done; {5}; wait $recorder",
      output, quoted(clip_to_pipe()), quoted(built_program_path("blitlens")), on_cpu_alone, options,
      then));
}

TEST(LiveCommands, ExportDropsNothingFromStandardInput) {
  const Outcome outcome =
      blitlens(fmt::format("export - -o piped.mkv --codec ffv1 {}", on_cpu_alone), piped_clip());
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, HasSubstr("piped.mkv: 50 frames of 64x48, 2.0 s long"));
  const auto contents = [](const std::filesystem::path& path) {
    return run(fmt::format("ffmpeg -v error -i {} -f streamhash -", quoted(path))).out;
  };
  EXPECT_THAT(contents(clip_to_pipe()), testing::AllOf(HasSubstr("1,a"), contents("piped.mkv")));
}

TEST(LiveCommands, ASignalFinishesARecordingAndAKillLeavesIt) {
  for (const std::string signal : {"INT", "TERM", "KILL"}) {
    const Outcome outcome =
        record_open_pipe("ended.mp4", "--timeout 0", fmt::format("kill -{} $recorder", signal));
    const std::size_t frames = frames_of(scratch_folder() / "ended.mp4").size();
    EXPECT_GT(frames, 0) << signal;
    if (signal != "KILL") {
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_THAT(outcome.out, HasSubstr(fmt::format("ended.mp4: {} frame", frames)));
    }
  }
}

TEST(LiveCommands, AStallEndsARecordingWithEveryFrame) {
  const Outcome outcome = record_open_pipe("stalled.mp4", "--timeout 1.5", "true");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              HasSubstr("open.fifo: no video has arrived for 1.5 s; what was recorded "
                        "is kept in stalled.mp4. Fix: to wait longer, pass --timeout"));
  EXPECT_EQ(frames_of(scratch_folder() / "stalled.mp4").size(), 50);
}

TEST(LiveCommands, ADurationEndsARecordingWithoutWaitingForMore) {
  const Outcome outcome = record_open_pipe("timed.mkv", "--duration 2 --timeout 60", "true");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(frames_of(scratch_folder() / "timed.mkv").size(), 50);
}

TEST(LiveCommands, SnapshotGrabsTheFramesThatAFileGives) {
  const auto grab = [](const std::string& input, const std::string& options) {
    return blitlens(fmt::format("snapshot {} {} {}", input, options, on_cpu_alone), piped_clip());
  };
  EXPECT_EQ(grab("-", "-o first.png").out, "first.png\n");
  const Outcome live = grab("-", "--frame 1.01s,0,7,50 -o live%d.png");
  EXPECT_EQ(live.out, "live0.png\nlive7.png\nlive25.png\n");
  EXPECT_EQ(live.status, 1);
  EXPECT_THAT(live.err, HasSubstr("the stream ended before frame 50; its last frame is 49"));
  EXPECT_EQ(grab(quoted(clip_to_pipe()), "--frame 0,25 -o file%d.png").status, 0);
  EXPECT_EQ(run("cmp first.png file0.png && cmp live25.png file25.png").status, 0);
}

TEST(LiveCommands, InfoDescribesAnEndlessPipe) {
  const Outcome outcome =
      blitlens("info - --raw-size 32x16 --raw-format gray --rate 30 --json --decoder software",
               "cat /dev/zero |");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json.at("live"), true);
  EXPECT_EQ(json.at("width"), 32);
  EXPECT_EQ(json.at("frame_rate"), nlohmann::json::array({30, 1}));
  EXPECT_TRUE(json.at("frames").is_null());
}

TEST(LiveCommands, TheRaceRunsOnCapturedFrames) {
  const Outcome outcome =
      blitlens(fmt::format("race - --frames 3 --json {}", on_cpu_alone), piped_clip());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json.at("source").at("width"), 64);
  EXPECT_EQ(json.at("strategies").at(0).at("verified"), true);
}

/// Records the server's stream, and runs `then` once the output has appeared.
Outcome record_server(const RtspServer& server, const std::string& output,
                      const std::string& options, const auto& then) {
  const std::filesystem::path path = scratch_folder() / output;
  auto recording = std::async(std::launch::async, [&] {
    return blitlens(fmt::format("export {} -o {} {} {}", test::quoted(server.url()), output,
                                on_cpu_alone, options));
  });
  while (!exists(path) &&
         recording.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
  }
  then();
  const Outcome outcome = recording.get();
  EXPECT_THAT(outcome.out + outcome.err + read_file(path), Not(HasSubstr("s3cr")));
  EXPECT_THAT(outcome.out, HasSubstr(fmt::format("{}: {} frame", output, frames_of(path).size())));
  return outcome;
}

TEST(LiveCommands, RecordACameraThatStallsOrVanishesAndNeverShowItsPassword) {
  RtspServer server({.has_sound = true, .needs_login = true});
  const std::string shown_url = fmt::format("rtsp://ada:***@127.0.0.1:{}/camera", server.port());
  const Outcome described =
      blitlens(fmt::format("info {} --json --decoder software", test::quoted(server.url())));
  ASSERT_EQ(described.status, 0) << described.err;
  EXPECT_EQ(nlohmann::json::parse(described.out).at("file"), shown_url);

  // A stall that is shorter than the timeout loses nothing.
  const Outcome whole = record_server(server, "camera.mp4", "--duration 1.2 --timeout 60", [&] {
    server.stall();
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    server.resume();
  });
  EXPECT_EQ(whole.status, 0) << whole.err;
  EXPECT_THAT(whole.out, HasSubstr("Sound: 1 track"));
  const std::vector<Frame> frames = frames_of(scratch_folder() / "camera.mp4");
  ASSERT_GE(frames.size(), 20);
  const auto last = static_cast<int>(frames.size()) - 1;
  EXPECT_NEAR(counted_number(frames.back()) - counted_number(frames.front()), last, 1);
  EXPECT_GT(packet_times(scratch_folder() / "camera.mp4", "a:0").back(), 0.8);

  const Outcome vanished =
      record_server(server, "vanished.mkv", "--duration 50", [&] { server.kill(); });
  EXPECT_EQ(vanished.status, 1);
  EXPECT_THAT(vanished.err, HasSubstr(shown_url + ": "));
  EXPECT_THAT(vanished.err, HasSubstr("what was recorded is kept in vanished.mkv"));
  expect_failure(
      blitlens(fmt::format("export {} -o none.mkv {}", test::quoted(server.url()), on_cpu_alone)),
      1, shown_url + ": ");

  server.restart();
  const Outcome stalled =
      record_server(server, "frozen.mp4", "--timeout 4", [&] { server.stall(); });
  EXPECT_EQ(stalled.status, 1);
  EXPECT_THAT(stalled.err, HasSubstr(shown_url + ": no video has arrived for 4 s"));
}

TEST(LiveCommands, RefuseMistakesWithoutRepeatingAPassword) {
  expect_failure(blitlens("export - -o a.mkv --duration 0"), 2, "--duration takes seconds above 0");
  expect_failure(blitlens("export - -o a.mkv --duration 1 --to 2"), 2, "excludes");
  const Outcome misplaced = blitlens("info - rtsp://me:hunter2@127.0.0.1:1/a");
  expect_failure(misplaced, 2, "rtsp://me:***@127.0.0.1:1/a");
  EXPECT_THAT(misplaced.err, Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace blitlens::test
