// Tests the playback of pipes, growing files and streams.
#include <atomic>
#include <fstream>
#include <future>

#include <gmock/gmock.h>

#include "core/base/device_call.hpp"
#include "core/image/test_pattern.hpp"
#include "core/playback/player.hpp"
#include "core/race/race.hpp"
#include "core/source/blocking_source.hpp"
#include "core/source/live/live_tap.hpp"
#include "core/source/live/stream_producer.hpp"
#include "tests/core/playback/live_playback_fixture.hpp"
#include "tests/support/counting_pipe.hpp"
#include "tests/support/faulty_strategy.hpp"
#include "tests/support/servers.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Frame slower_than_25_fps(const Frame& frame) {
  std::this_thread::sleep_for(frame.presentation.number > 10 ? 90ms : 0ms);
  return frame;
}

TEST_F(LivePlayback, AFastPipeIsPacedAndLosesNothingToASlowViewer) {
  CountingPipe pipe("paced.fifo");
  pipe.write_frames(18);
  playback.configure({&faulty_strategy<slower_than_25_fps>()});
  const auto start = Clock::now();
  playback.open({pipe.path()});
  pipe.close();
  run_until([this] { return shown.size() > 10; });
  EXPECT_GE(Clock::now() - start, 400ms);
  EXPECT_FALSE(live().is_real_time);
  run_until([this] { return !playback.status().is_playing; });
  EXPECT_TRUE(has_shown_all_of(18));
  EXPECT_EQ(playback.status().dropped, 0);
  EXPECT_EQ(live().connection, Connection::ended);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(LivePlayback, APipeSurvivesEveryChange) {
  CountingPipe pipe("changing.fifo");
  playback.choose_decoder(DecoderChoice::software);
  playback.open({pipe.path()});
  playback.advance();
  EXPECT_TRUE(playback.status().opening_live);
  playback.choose_devices({.cuda = 0});  // before the first frame
  pipe.write(counting_stream());
  pipe.close();
  FrameNumber changed_at = 0;
  play_to_the_end([&] {
    if (shown.back() < changed_at + 15) {
      return;
    }
    changed_at = shown.back();
    if (changed_at == 15) {
      playback.configure({find_strategy("cpu-pbo")});
    } else if (changed_at == 30) {
      playback.choose_devices({});
    } else if (changed_at == 45) {
      playback.open({.input = pipe.path(), .id = 2});
    } else {
      playback.choose_decoder(changed_at == 75 ? DecoderChoice::software
                                               : DecoderChoice::automatic);
    }
  });
  EXPECT_TRUE(has_shown_all_of(100));
  EXPECT_EQ(playback.status().request_id, 2U);
}

TEST_F(LivePlayback, AChangeOfDeviceLosesNoFrameThatWasWaiting) {
  CountingPipe pipe("uncached.fifo");
  playback.limit_cache(0);
  playback.choose_decoder(DecoderChoice::software);
  pipe.write(counting_stream());
  playback.open({pipe.path()});
  pipe.close();
  FrameNumber changed_at = 0;
  play_to_the_end([&] {
    // The changes fall at many places in a GOP, and one comes after the pipe has ended.
    if (shown.back() >= changed_at + 7) {
      changed_at = shown.back();
      playback.choose_devices({.cuda = static_cast<int>(changed_at)});
    }
  });
  EXPECT_TRUE(has_shown_all_of(100));
}

TEST_F(LivePlayback, APipeMayChangeItsSize) {
  CountingPipe pipe("resizing.fifo");
  pipe.write(read_file(resizing_clip()));
  playback.set_speed(Pace::unpaced);
  playback.open({pipe.path()});
  pipe.close();
  settled();
  run_until([this] { return !playback.status().is_playing; });
  EXPECT_TRUE(has_shown_all_of(40));
  EXPECT_EQ(metadata.source.size, (Size{176, 144}));
}

TEST_F(LivePlayback, NvdecDecodesAPipeAndSoftwareTakesOver) {
  if (!nvdec_or_skip(pipeline.backends()).nvdec) {
    return;
  }
  CountingPipe pipe("nvdec.fifo");
  pipe.write(counting_stream());
  playback.configure({&faulty_strategy<losing_the_device_once<30>>()});
  playback.open({pipe.path()});
  pipe.close();
  run_until([this] { return shown.size() == 25; });
  EXPECT_TRUE(playback.status().source.decoder.is_nvdec);
  playback.step(-20);
  EXPECT_EQ(settled(), 4);
  EXPECT_EQ(metadata.memory, Memory::cuda);
  shown = {0, 1, 2, 3, 4};
  playback.set_playing(true);
  play_to_the_end();
  EXPECT_TRUE(has_shown_all_of(100));
  EXPECT_FALSE(playback.status().source.decoder.is_nvdec);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("Decoding in software instead")));
}

TEST_F(LivePlayback, ARealTimePipeCatchesUpAndItsStallIsNamed) {
  CountingPipe pipe("camera.fifo");
  pipe.write_frames(100);  // a backlog of four seconds
  playback.open({.input = pipe.path(),
                 .producer = std::make_shared<StreamProducer>(
                     pipe.path(), StreamOptions{.is_for_viewing = true, .stall_timeout = 100ms})});
  {
    const std::jthread camera([&](const std::stop_token& stop) {
      for (auto due = Clock::now(); !stop.stop_requested(); due += 40ms) {
        std::this_thread::sleep_until(due);
        pipe.write_frames(1);
      }
    });
    run_until([this] { return playback.status().source.live && live().is_real_time; });
  }
  run_until_state(Connection::stalled);
  settled();
  EXPECT_EQ(live().problem, "no frames are arriving");
  EXPECT_EQ(live().received, pipe.frames());
  EXPECT_EQ(metadata.presentation.time, (pipe.frames() - 1) * 40ms);
  EXPECT_GT(playback.status().dropped, 50);

  pipe.write_frames(1);
  run_until([&] { return frame_number_from_level(level) == (pipe.frames() - 1) % 100; });
  EXPECT_TRUE(playback.status().is_playing);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(LivePlayback, APipeOfBurstsCatchesUpAndStaysPaced) {
  CountingPipe pipe("bursts.fifo");
  pipe.write_frames(500);  // a backlog of 20 seconds
  playback.open({pipe.path()});
  const std::jthread muxer([&](const std::stop_token& stop) {
    for (auto due = Clock::now() + 600ms; !stop.stop_requested(); due += 600ms) {
      std::this_thread::sleep_until(due);
      pipe.write_frames(15);
    }
  });
  run_until([this] { return !shown.empty() && metadata.presentation.time > 20s; });
  EXPECT_FALSE(live().is_real_time);
  EXPECT_GT(playback.status().dropped, 400);
  EXPECT_EQ(frame_number_from_level(level), metadata.presentation.time / 40ms % 100);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(LivePlayback, APipeWithNoWriterHoldsNothingUp) {
  const std::filesystem::path fifo = scratch_folder() / "unwritten.fifo";
  mkfifo(fifo.c_str(), 0600);
  playback.open({counting_clip(), 7, true});
  settled();
  playback.open({fifo});
  playback.step(1);
  run_until([this] { return shown.back() == 8; });
  EXPECT_TRUE(playback.status().is_opening);
  playback.cancel_opening();
  EXPECT_FALSE(playback.status().is_opening);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(LivePlayback, AGrowingFileIsFollowed) {
  const std::string stream = counting_stream();
  const std::size_t half = stream.size() / 188 / 2 * 188;
  const std::filesystem::path path = scratch_folder() / "followed.ts";
  std::ofstream file(path, std::ios::binary);
  file << stream.substr(0, half) << std::flush;
  playback.set_speed(4);
  playback.open({path});
  run_until([this] { return playback.status().source.index != nullptr; });
  const auto info = playback.status().source.info;
  file << stream.substr(half) << std::flush;
  run_until([this] { return shown.back() >= 90; });
  EXPECT_EQ(frame_number_from_level(level), shown.back());
  EXPECT_TRUE(std::ranges::is_sorted(shown));
  EXPECT_TRUE(playback.status().source.live);
  EXPECT_EQ(playback.status().source.info, info);

  playback.set_playing(false);
  playback.seek(3);
  EXPECT_EQ(settled(), 3);
  EXPECT_FALSE(playback.status().source.live);
  EXPECT_THAT(notices, IsEmpty());
}

TEST_F(LivePlayback, ACameraIsAwaitedAndFollowedThroughAStallAndARestart) {
  RtspServer server;
  server.kill();
  playback.open(
      {.input = Input("camera"),
       .producer = std::make_shared<StreamProducer>(
           Input(server.url()),
           StreamOptions{.is_for_viewing = true, .stall_timeout = 200ms, .retry_delay = 10ms})});
  const auto opening = [this] { return playback.status().opening_live.value_or(LiveStatus{}); };
  run_until([&] { return opening().connection == Connection::reconnecting; });
  EXPECT_THAT(opening().problem, HasSubstr("refused"));
  const auto expect_more_frames = [this] {
    const Duration before = metadata.presentation.time;
    run_until([&, enough = shown.size() + 3] { return shown.size() >= enough; });
    EXPECT_GT(metadata.presentation.time, before);
  };
  server.restart();
  expect_more_frames();
  EXPECT_TRUE(live().is_real_time);
  BlockingSource recording(playback.status().source.tap->open({}), {});

  server.stall();
  run_until_state(Connection::stalled);
  server.resume();
  expect_more_frames();

  server.kill();
  run_until_state(Connection::reconnecting);
  server.restart();
  expect_more_frames();
  EXPECT_EQ(live().reconnections, 1);
  EXPECT_THAT(notices, IsEmpty());

  recording.finish();
  Duration recorded = -1s;
  while (const std::optional<Frame> frame = recording.take({})) {
    EXPECT_GT(frame->presentation.time, recorded);
    recorded = frame->presentation.time;
  }
  EXPECT_GE(recorded, metadata.presentation.time);
}

TEST_F(LivePlayback, AnHttpServersFileIsAFileAndItsStreamIsLive) {
  const HttpServer server;
  counting_stream();
  playback.open({Input(server.url("files/counting.ts")), 60, true});
  EXPECT_EQ(settled(), 60);
  EXPECT_FALSE(playback.status().source.live);

  playback.open({Input(server.url("files/absent.ts"))});
  EXPECT_EQ(settled(), 60);
  EXPECT_THAT(notices, ElementsAre(HasSubstr("absent.ts: ")));

  playback.open({Input(server.url("stream/counting.ts")), 60, true});
  EXPECT_EQ(settled(), 0);
  EXPECT_TRUE(playback.status().source.live);

  server.stall();
  playback.open({Input(server.url("files/counting.ts"))});
  playback.advance();
  EXPECT_TRUE(playback.status().is_opening) << "the server's silence must not hold up the player";
}

TEST(LiveRace, CapturesFramesFromAPipe) {
  CountingPipe pipe("raced.fifo");
  pipe.write_frames(20);
  const RaceSetup setup{.file = pipe.path(),
                        .strategies = {find_strategy("cpu-pbo")},
                        .filters = {Filter::parse("difference")},
                        .frames = 1};
  const RaceReport report =
      std::async(std::launch::async, [&] { return run_race(context_factory(), setup); })
          .get()
          .value_or(RaceReport{});
  ASSERT_EQ(report.ranking.size(), 1U);
  EXPECT_GT(report.ranking[0].playback_fps, 0);
  EXPECT_EQ(report.format.size, (Size{16, 16}));
  EXPECT_THAT(to_json(report), HasSubstr(R"("captured_frames": 6)"));
  EXPECT_THAT(to_text(report), HasSubstr("from 6 captured frames"));
}

}  // namespace
}  // namespace blitlens::test
