// Exports whose input is a pipe.
#include <fstream>
#include <future>
#include <mutex>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "core/media/decode/sound_decoder.hpp"
#include "core/media/demux/packet_reader.hpp"
#include "core/media/encode/live_packets.hpp"
#include "core/source/blocking_source.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/counting_pipe.hpp"
#include "tests/support/file_size_limit.hpp"
#include "tests/support/servers.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
namespace fs = std::filesystem;

/// 50 frames in 2 s, with B-frames and AAC, as a broadcast.
fs::path broadcast_to_record() {
  return make_clip("to-record.ts",
                   test_source(64, 48, 50) +
                       "-f lavfi -i sine=d=2:r=16000 -pix_fmt yuv420p -c:v libx264 -c:a aac");
}

/// Records a pipe that ends after these bytes.
Exported record(const std::string& name, ExportSetup setup, const std::string& bytes) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  EXPECT_GE(fcntl(ends[1], F_SETPIPE_SZ, 1 << 20), std::ssize(bytes));
  EXPECT_EQ(write(ends[1], bytes.data(), bytes.size()), std::ssize(bytes));
  close(ends[1]);
  const Owned<std::FILE, std::fclose> reading_end(fdopen(ends[0], "r"));
  setup.input.path = fmt::format("/proc/self/fd/{}", ends[0]);
  return export_to(name, setup);
}

ExportSetup on_cpu(const fs::path& input, const fs::path& output) {
  return {.input = input,
          .output = output,
          .backend = &cpu_backend,
          .decoder = DecoderChoice::software,
          .stall_timeout = 1min};
}

/// The frames that a crash would leave at this moment.
std::size_t frames_on_disk(const fs::path& path) {
  const fs::path copy = write_file("recording-so-far" + path.extension().string(), read_file(path));
  std::size_t count = 0;
  refusal_from([&] { count = frames_of(copy).size(); });
  return count;
}

/// Decodes the first sound track, and returns when it ends.
double end_of_sound(const fs::path& path) {
  PacketReader reader(path, Input(path), PacketReader::Scope::others);
  SoundDecoder decoder({AV_SAMPLE_FMT_S16, 8000, AV_CHANNEL_LAYOUT_MONO}, {});
  std::int64_t samples = 0;
  while (std::optional<SourcePacket> packet = reader.next()) {
    EXPECT_TRUE(decoder.send(*packet));
    while (const std::optional<SoundDecoder::Block> block = decoder.receive()) {
      samples += block->frame->nb_samples;
    }
  }
  return static_cast<double>(samples) / 8000;
}

class EachRecording : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Type, EachRecording,
                         testing::Values("mp4", "mov", "mkv", "webm", "nut", "ts", "avi", "h264",
                                         "hevc", "gif"),
                         [](const auto& each) { return each.param; });

TEST_P(EachRecording, CanBePlayedWhileItGrowsAndEndsWithEveryFrame) {
  auto pipe = std::make_unique<CountingPipe>("recorded.fifo");
  pipe->write(read_file(broadcast_to_record()));
  const fs::path path = fresh("growing/recording." + GetParam());
  auto recording =
      std::async(std::launch::async, run_export, on_cpu(pipe->path(), path), ExportHooks{});
  // The last few frames are still in the demuxer and the decoder, which holds one for each thread.
  for (int polls = 0; polls < 200 && frames_on_disk(path) < 20; ++polls) {
    recording.wait_for(150ms);
  }
  EXPECT_GE(frames_on_disk(path), 20);
  EXPECT_THAT(names_in_folder(path.parent_path()), testing::ElementsAre(path.filename()));

  pipe.reset();
  const ExportReport report = recording.get().value_or(ExportReport{});
  EXPECT_EQ(report.failure, "");
  EXPECT_EQ(report.frames, 50);
  const std::vector<Frame> frames = frames_of(path);
  ASSERT_EQ(frames.size(), 50);
  EXPECT_NEAR(in_seconds(frames.back().presentation.time), 1.96, 0.002);
  EXPECT_LT(
      mean_difference(as_seen(frames.back()), as_seen(frames_of(broadcast_to_record()).back())), 8);
  const bool holds_sound = encoding_for(path, {}).type->holds_audio();
  EXPECT_EQ(report.sound_tracks, holds_sound ? 1 : 0);
  if (holds_sound) {
    EXPECT_NEAR(end_of_sound(path), 2.05, 0.1);
  }
  remove(path);
}

TEST_P(EachRecording, KeepsItsWholeFramesOnAFullDisk) {
  // Noise makes every second of the recording about as large as the others.
  const std::string bytes = read_file(make_clip(
      "noise-to-record.nut",
      test_source(32, 32, 100) + "-vf noise=alls=90:allf=t -pix_fmt yuv420p -c:v rawvideo"));
  const std::string name = "full." + GetParam();
  const std::uintmax_t whole = file_size(record(name, {}, bytes).path);
  const Exported cut = [&] {
    const FileSizeLimit limit(whole * 2 / 3);
    return record(name, {}, bytes);
  }();
  EXPECT_THAT(cut.report.failure, HasSubstr("File too large"));
  EXPECT_GE(cut.report.frames, 25);
  FrameReader reader(cut.path, {});
  EXPECT_TRUE(reader.read(cut.report.frames - 1));
  EXPECT_FALSE(reader.read(cut.report.frames));
  EXPECT_EQ(describe(reader.damage()), "");
}

TEST(Recording, PutsEachImageInPlaceAtOnceAndAStopFinishesIt) {
  CountingPipe pipe("recorded.fifo");
  pipe.write_frames(50);
  const fs::path pattern = fresh("recorded-images/%02d.png");
  std::stop_source stop;
  auto recording = std::async(std::launch::async, run_export, on_cpu(pipe.path(), pattern),
                              ExportHooks{.stop = stop.get_token()});
  for (int polls = 0; polls < 600 && !exists(pattern.parent_path() / "09.png"); ++polls) {
    recording.wait_for(50ms);
  }
  EXPECT_EQ(frames_of(pattern.parent_path() / "09.png").size(), 1);
  stop.request_stop();
  const ExportReport report = recording.get().value_or(ExportReport{});
  EXPECT_EQ(report.failure, "");
  EXPECT_GE(report.frames, 10);
  EXPECT_EQ(std::ssize(names_in_folder(pattern.parent_path())), report.frames);
}

TEST(Recording, TakesTheSameRangeAsAFile) {
  const std::string bytes = read_file(broadcast_to_record());
  const std::vector<Frame> source = frames_of(broadcast_to_record());
  for (ExportSetup setup :
       {ExportSetup{.from = 10, .to = 29}, ExportSetup{.from = 400ms, .to = 1200ms},
        ExportSetup{.from = 10, .duration = 800ms},
        ExportSetup{.from = 400ms, .duration = 800ms}}) {
    setup.encoding.codec = "ffv1";
    setup.input = broadcast_to_record();
    for (const Exported& part :
         {record("live-part.mkv", setup, bytes), export_to("part.mkv", setup)}) {
      SCOPED_TRACE(part.path);
      const std::vector<Frame> frames = frames_of(part.path);
      ASSERT_EQ(frames.size(), 20);
      EXPECT_EQ(mean_difference(as_seen(frames[0]), as_seen(source[10])), 0);
      EXPECT_NEAR(end_of_sound(part.path), 0.8, 0.1);
      EXPECT_EQ(part.notices, "");
    }
  }
  EXPECT_THAT(record("short.mkv", {.duration = 5s}, bytes).notices,
              HasSubstr("the video ends at 0:02.000, before 0:05.000"));
  EXPECT_THAT([&] { record("none.mkv", {.from = 50}, bytes); },
              testing::ThrowsMessage<Error>(HasSubstr("the stream ended before frame 50")));
}

TEST(Recording, GoesOnThroughAChangeOfSizeAndOfSound) {
  const fs::path other =
      make_clip("larger-to-record.ts", test_source(96, 72, 25) +
                                           "-f lavfi -i sine=d=1:r=32000 -pix_fmt yuv420p "
                                           "-c:v libx264 -c:a aac -ac 2");
  const Exported joined =
      record("joined.mp4", {}, read_file(broadcast_to_record()) + read_file(other));
  const std::vector<Frame> frames = frames_of(joined.path);
  ASSERT_EQ(frames.size(), 75);
  EXPECT_EQ(frames.back().format().size, (Size{64, 48}));
  EXPECT_NEAR(end_of_sound(joined.path), 3.1, 0.2);
  EXPECT_THAT(joined.notices, HasSubstr("frames of 96x72 are scaled to the first one's 64x48"));
  EXPECT_THAT(joined.notices, HasSubstr("audio stream 1 is re-encoded from 0:02."));
}

TEST(Recording, KeepsSoundThatBeginsLate) {
  const fs::path late =
      make_clip("late-to-record.ts", test_source(32, 32, 150) +
                                         "-itsoffset 5 -f lavfi -i sine=d=1:r=16000 "
                                         "-pix_fmt yuv420p -c:v libx264 -c:a aac");
  const Exported recorded = record("late.mp4", {}, read_file(late));
  EXPECT_EQ(recorded.report.frames, 150);
  EXPECT_NEAR(end_of_sound(recorded.path), 6, 0.2) << "with silence before it";
  EXPECT_NEAR(packet_times(recorded.path, "a:0").back() - packet_times(recorded.path).front(), 6,
              0.15);
}

TEST(Recording, KeepsATrackThatIsDeclaredLateInAFileOfItsOwn) {
  const fs::path silent =
      make_clip("silent-to-record.ts", test_source(64, 48, 150) + "-pix_fmt yuv420p -c:v libx264");
  const std::string bytes = read_file(silent) + read_file(broadcast_to_record());
  const fs::path taken = write_file("exported/declared-late.audio1.mka", "old");
  const Exported recorded = record("declared-late.mp4", {}, bytes);
  EXPECT_EQ(recorded.report.frames, 200);
  EXPECT_EQ(read_file(taken), "old");
  const fs::path side = recorded.path.parent_path() / "declared-late.audio2.mka";
  EXPECT_THAT(recorded.notices, HasSubstr("is recorded in " + side.string()));
  const std::vector<double> times = packet_times(side, "a:0");
  ASSERT_FALSE(times.empty());
  EXPECT_NEAR(times.front(), 6, 0.15);
  EXPECT_NEAR(times.back(), 8, 0.4);
}

TEST(Recording, SlowsAnAviDownRatherThanDropFrames) {
  // Two seconds at 25 frames a second, and then one at 50.
  const fs::path source = make_clip(
      "quickening.ts",
      test_source(32, 32, 100) +
          "-f lavfi -i sine=d=3:r=16000 -vf "
          "'settb=1/1000,setpts=if(lt(N\\,50)\\,N*40\\,1000+N*20)' -fps_mode passthrough "
          "-enc_time_base 1/1000 -pix_fmt yuv420p -c:v libx264 -bf 0 -x264-params fps=25 -c:a aac");
  const Exported recorded = record("quickening.avi", {}, read_file(source));
  EXPECT_EQ(recorded.report.frames, 100);
  EXPECT_EQ(frames_of(recorded.path).size(), 100);
  EXPECT_THAT(recorded.notices, HasSubstr("slowed down to keep every frame"));
  EXPECT_NEAR(end_of_sound(recorded.path), 4, 0.2) << "the sound waits for its pictures";
}

TEST(Recording, ReplacesAFileOnlyIfAskedAndOnlyWithSomethingToPlay) {
  const CountingPipe silent("silent.fifo");
  ExportSetup setup = on_cpu(silent.path(), write_file("precious.mkv", "old"));
  EXPECT_THROW(run_export(setup), FileExists);
  setup.encoding.overwrite = true;
  setup.stall_timeout = 50ms;
  EXPECT_THROW(run_export(setup), SourceStalled);
  EXPECT_EQ(read_file(setup.output), "old");
}

TEST(Recording, FollowsAFileThatGrowsDuringItsExport) {
  const std::string bytes = read_file(broadcast_to_record());
  const std::size_t half = bytes.size() / 376 * 188;
  const ExportSetup setup =
      on_cpu(write_file("grows.ts", bytes.substr(0, half)), fresh("grown.mkv"));
  std::once_flag once;
  const auto append = [&] { std::ofstream(setup.input.path, std::ios::app) << bytes.substr(half); };
  const auto on_progress = [&](const ExportProgress& /*progress*/) {
    std::call_once(once, append);
  };
  const ExportReport report = run_export(setup, {on_progress}).value_or(ExportReport{});
  EXPECT_EQ(report.failure, "");
  EXPECT_TRUE(report.recorded);
  EXPECT_EQ(frames_of(setup.output).size(), 50);
}

TEST(Recording, WaitsForTheNextSegmentOfALivePlaylist) {
  const std::string segment =
      fmt::format("#EXTINF:1,\n{}\n", broadcast_to_record().filename().string());
  const std::string start = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n" + segment;
  const fs::path list = write_file("to-record.m3u8", start);
  const fs::path whole = write_file(
      "to-record-whole.m3u8", start + "#EXT-X-DISCONTINUITY\n" + segment + "#EXT-X-ENDLIST\n");
  const HttpServer server;
  ExportSetup setup = on_cpu(server.url("files/to-record.m3u8"), fresh("playlist.mkv"));
  setup.stall_timeout = 50ms;  // the playlist is reloaded only after a second
  std::once_flag once;
  std::string notices;
  const ExportHooks hooks{.on_progress =
                              [&](const ExportProgress& /*progress*/) {
                                std::call_once(once, [&] { fs::rename(whole, list); });
                              },
                          .on_notice = [&](const std::string& notice) { notices += notice; }};
  const ExportReport report = run_export(setup, hooks).value_or(ExportReport{});
  EXPECT_EQ(report.failure, "");
  EXPECT_EQ(report.frames, 100);
  EXPECT_THAT(notices, testing::Not(HasSubstr("damaged")));
}

TEST(LivePackets, AreBoundedIfTheirVideoNeverComes) {
  LivePacket sound{{.packet = ffmpeg::PacketPtr(av_packet_alloc()),
                    .part = std::make_shared<Container>(broadcast_to_record(), std::nullopt),
                    .track = {AVMEDIA_TYPE_AUDIO}}};
  ASSERT_EQ(av_new_packet(sound.source.packet.get(), 1 << 20), 0);
  LivePackets packets(true);
  for (int count = 0; count < 1000; ++count) {
    packets.add(sound);
  }
  EXPECT_TRUE(packets.has_overflowed());
  EXPECT_EQ(packets.take_before(1s).size(), 127);
  EXPECT_TRUE(packets.waiting().empty());
}

}  // namespace
}  // namespace blitlens::test
