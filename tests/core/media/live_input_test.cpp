// Pipes and growing files, and the decoding of any live input.
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <numeric>
#include <utility>

#include "blitlens/video.hpp"
#include "core/media/decode/sound_decoder.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/live_reading.hpp"
#include "tests/support/not_nvdec.hpp"
#include "tests/support/servers.hpp"

namespace blitlens::test {
namespace {

/// A FIFO into which a file is being written.
struct PipedFile {
  explicit PipedFile(const std::filesystem::path& file)
      : input(make_fifo(file.filename().string() + ".fifo")),
        writer(fmt::format("exec cat {} > {}", quoted(file), quoted(input.path))) {}

  Input input;
  BackgroundProcess writer;
};

struct VideoPackets {
  explicit VideoPackets(const std::filesystem::path& file) {
    const PipedFile piped(file);
    LiveDemuxer demuxer(piped.input, {});
    info = demuxer.info();
    while (std::optional<LivePacket> packet = demuxer.next()) {
      (packet->is_video() ? video : others).push_back(std::move(*packet));
    }
  }

  MediaInfo info;
  std::vector<LivePacket> video;
  std::vector<LivePacket> others;
};

void receive_all(LiveDecoder& decoder, std::vector<Frame>& frames) {
  while (std::optional<LiveFrame> live = decoder.receive()) {
    frames.push_back(std::move(live->frame));
  }
}

std::filesystem::path joined_clips(const std::string& name, const std::filesystem::path& one,
                                   const std::filesystem::path& other) {
  return write_file(name, read_file(one) + read_file(other));
}

TEST(LivePipes, GiveTheFramesOfTheFileInEveryStreamableFormat) {
  const std::filesystem::path stream = streamed_clip("streamed.ts");
  const std::string recoded = "-i " + quoted(stream) + " -an ";
  ASSERT_EQ(run(fmt::format(
                    "ffmpeg -v error {0} -c copy all.flv -c copy all.nut -c copy all.h264 all.y4m "
                    "-f image2pipe -c:v png -frames:v 3 all.pngs",
                    recoded))
                .status,
            0);
  for (const std::filesystem::path& file :
       {stream, streamed_clip("streamed-copy.mkv"),
        streamed_clip("fragments.mp4", "-movflags frag_keyframe+empty_moov"),
        rotated_clip("turned-for-pipe.mp4", streamed_clip("streamed.mp4"), 90),
        scratch_folder() / "all.flv", scratch_folder() / "all.nut", scratch_folder() / "all.h264",
        scratch_folder() / "all.y4m", resizing_clip(),
        joined_clips("piped-twice.ts", stream, stream)}) {
    SCOPED_TRACE(file);
    const PipedFile piped(file);
    EXPECT_THAT([&] { FrameReader(piped.input, {}); }, fails_with("is a pipe"));
    LiveReader reader(piped.input, {});
    expect_same_video(frames_read_by(reader), frames_in_file(file));
    EXPECT_EQ(reader.info().frame_rate.value(), 25);
    EXPECT_FALSE(reader.damage().ends_early);
  }
  EXPECT_EQ(frames_read_live(PipedFile(scratch_folder() / "all.pngs").input).size(), 3);

  const std::string y4m = read_file(scratch_folder() / "all.y4m");
  const PipedFile cut(write_file("cut.y4m", y4m.substr(0, y4m.size() - 100)));
  LiveReader reader(cut.input, {});
  EXPECT_EQ(frames_read_by(reader).size(), frames_in_file(scratch_folder() / "all.y4m").size() - 1);
  EXPECT_TRUE(reader.damage().ends_early);
}

TEST(LivePipes, TakeRawFramesAndLeaveOutAPartialOne) {
  std::string bytes((3 * 8 * 4 * 2) + 5, '\0');
  std::iota(bytes.begin(), bytes.end(), '\0');
  Input file(write_file("piped.raw", bytes));
  PipedFile piped(file.path);
  file.raw = piped.input.raw = RawFormat{{8, 4}, "gray16le"};
  file.rate = piped.input.rate = {10, 1};
  LiveReader reader(piped.input, {});
  expect_same_video(frames_read_by(reader), frames_in_file(file));
  EXPECT_TRUE(reader.damage().ends_early);
}

TEST(LivePipes, FollowAChangeOfCodecAndStream) {
  const std::filesystem::path first = streamed_clip("streamed.ts");
  for (const int pid : {256, 400}) {
    const std::filesystem::path second = make_clip(
        fmt::format("pid-{}.ts", pid),
        fmt::format("{} -c:v mpeg2video -mpegts_start_pid {}", test_source(96, 64, 10), pid));
    const std::vector<Frame> frames =
        frames_read_live(PipedFile(joined_clips("recoded.ts", first, second)).input);
    ASSERT_EQ(frames.size(), 40) << pid;
    expect_same_video(std::span(frames).first(30), frames_in_file(first));
    expect_same_video(std::span(frames).last(10), frames_in_file(second));
  }
}

TEST(LivePipes, AreJoinedAtTheNextKeyframe) {
  const std::filesystem::path file = streamed_clip("streamed.ts");
  const std::int64_t start = VideoPackets(file).video.at(3).mark.place.position + 7;
  const std::vector<Frame> all = frames_in_file(file);
  const PipedFile late(write_file("piped-late.ts", read_file(file).substr(start)));
  LiveReader reader(late.input, {});
  expect_same_video(frames_read_by(reader), std::span(all).last(20));
  EXPECT_EQ(describe(reader.damage()), "");
}

TEST(LivePipes, CarrySoundThatOutlivesTheDemuxer) {
  VideoPackets packets(streamed_clip("streamed-copy.mkv"));
  ASSERT_EQ(packets.info.audio_streams.size(), 1);
  EXPECT_EQ(packets.video.at(0).mark.time, Duration{});
  SoundFormat format{AV_SAMPLE_FMT_FLT, 16000};
  av_channel_layout_default(&format.layout, 1);
  SoundDecoder decoder(format, {});
  for (LivePacket& packet : packets.others) {
    EXPECT_TRUE(decoder.send(packet.source));
  }
  std::int64_t end = 0;
  while (const std::optional<SoundDecoder::Block> block = decoder.receive()) {
    EXPECT_EQ(std::exchange(end, block->end()), block->position);
  }
  EXPECT_NEAR(static_cast<double>(end), 1.2 * 16000, 1024);
}

TEST(LivePipes, NameWhatIsWrong) {
  const auto reading = [](const std::string& name, const std::string& contents) {
    return [=] { frames_read_live(PipedFile(write_file(name, contents)).input); };
  };
  const std::string local = streamed_clip("streamed.ts");
  EXPECT_THAT(reading("nothing", ""), fails_with("has ended without any data"));
  EXPECT_THAT(reading("grey", std::string(5000, '\x80')), fails_with("raw frames need --raw-size"));
  EXPECT_THAT(reading("list", "ffconcat version 1.0\nfile " + local),
              fails_with("is a list of other inputs"));

  // The index comes after more than is kept of a pipe.
  std::string late = read_file(streamed_clip("streamed.mp4"));
  late.insert(late.rfind("moov") - 4,
              std::string("\x02\x10\0\0free", 8).append(0x2100000 - 8, '\0'));
  EXPECT_THAT(reading("piped-late.mp4", late), fails_with("has its index at the end"));
}

TEST(LivePipes, StopWaitingWhenAsked) {
  const Input fifo(make_fifo("silent.fifo"));
  LateStop no_writer;
  no_writer.schedule();
  EXPECT_THAT([&] { LiveDemuxer(fifo, no_writer.token()); }, fails_with("was stopped"));

  // The one frame comes out although the pipe stays open.
  const std::filesystem::path frame =
      write_file("one.y4m", "YUV4MPEG2 W64 H48 F25:1 C420jpeg\nFRAME\n" + std::string(4608, 'a'));
  const BackgroundProcess writer(
      fmt::format("exec > silent.fifo; cat {}; exec sleep 600", quoted(frame)));
  LateStop stalled;
  LiveDemuxer demuxer(fifo, stalled.token());
  EXPECT_TRUE(demuxer.next());
  stalled.schedule();
  EXPECT_FALSE(demuxer.next());
}

TEST(LivePipes, GiveAFrameFromAFewHundredBytes) {
  const std::filesystem::path tiny = make_clip(
      "few-bytes.h264", "-f lavfi -i color=red:16x16:d=1 -bf 0 -bsf:v filter_units=remove_types=6");
  for (const std::filesystem::path& file :
       {tiny, make_clip("few-bytes.y4m", "-i " + quoted(tiny) + " -frames:v 2"),
        make_clip("few-bytes.mkv", "-i " + quoted(tiny) + " -c copy")}) {
    SCOPED_TRACE(file);
    ASSERT_LT(file_size(file), 2048);
    const std::filesystem::path fifo = make_fifo(file.filename().string() + ".fifo");
    const BackgroundProcess stays_open(
        fmt::format("exec > {}; cat {}; exec sleep 600", quoted(fifo), quoted(file)));
    std::stop_source giving_up;
    const std::jthread watchdog([&](const std::stop_token& done) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_for(lock, done, std::chrono::minutes(1),
                                             [] { return false; });
      giving_up.request_stop();
    });
    EXPECT_TRUE(LiveDemuxer(Input(fifo), giving_up.get_token()).next());
  }
  const std::filesystem::path short_stream =
      make_clip("few-bytes.ts", "-i " + quoted(tiny) +
                                    " -frames:v 3 -bsf:v filter_units=remove_types=6 -c:v libx264");
  expect_same_video(frames_read_live(PipedFile(short_stream).input), frames_in_file(short_stream));
}

TEST(LivePipes, AreReadInOrderByAVideoReader) {
  const PipedFile piped(streamed_clip("streamed.ts"));
  VideoReader<cv::Mat> live(piped.input.path);
  VideoReader<cv::Mat> file(streamed_clip("streamed.ts"));
  EXPECT_EQ(live.size(), cv::Size(64, 48));
  EXPECT_THAT([&] { live.seek(std::int64_t{3}); },
              fails_with<std::invalid_argument>("only in order"));
  EXPECT_THAT([&] { live.frame_count(); }, fails_with<std::invalid_argument>("only in order"));
  for (int i = 0; i < 30; ++i) {
    const auto [one, other] = std::pair(live.read(), file.read());
    ASSERT_TRUE(one && other && cv::norm(one->picture, other->picture, cv::NORM_INF) == 0) << i;
  }
  EXPECT_FALSE(live.read());
}

TEST(GrowingFiles, AreFollowedUntilTheirWriterIsDone) {
  const std::filesystem::path whole = streamed_clip("streamed.ts");
  const std::string bytes = read_file(whole);
  const std::size_t cut = (bytes.size() * 2 / 3) + 1;
  EXPECT_FALSE(is_growing(whole));

  Input input(scratch_folder() / "being-written.ts");
  std::ofstream writer(input.path, std::ios::binary);
  writer << bytes.substr(0, cut) << std::flush;
  EXPECT_TRUE(is_growing(input));
  EXPECT_EQ(kind_of(input), InputKind::file);
  input.follows = true;
  const LiveOptions brief{.growth_timeout = std::chrono::milliseconds(10)};
  const std::jthread finisher([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    writer << bytes.substr(cut) << std::flush;
    writer.close();
  });
  LiveReader reader(input, {}, {}, brief);
  expect_same_video(frames_read_by(reader), frames_in_file(whole));
  EXPECT_FALSE(is_growing(input.afresh()));
}

TEST(GrowingFiles, AreNotMixedWithTheirReplacements) {
  const std::string clip = read_file(camera_clip());
  for (const bool is_renamed : {false, true}) {
    Input input(write_file("followed.mkv", clip));
    input.follows = true;
    LiveDemuxer demuxer(input, {}, {.growth_timeout = std::chrono::milliseconds(10)});
    const std::filesystem::path other =
        write_file(is_renamed ? "newer.mkv" : "followed.mkv", "x" + clip);
    rename(other, input.path);
    EXPECT_THAT(
        [&] {
          while (demuxer.next()) {
          }
        },
        fails_with("has changed since it was opened"));
  }
}

TEST(LiveDecoding, HoldsNoFrameBackForLowDelay) {
  const VideoPackets packets(camera_clip());
  LiveDecoder decoder(packets.info, {}, LiveDecoder::Goal::low_delay);
  for (const LivePacket& packet : std::span(packets.video).first(25)) {
    decoder.send(packet);
    const LiveFrame live = decoder.receive().value_or(LiveFrame{});
    ASSERT_EQ(live.arrival, packet.arrival);
    EXPECT_EQ(live.frame.presentation.time, packet.mark.time);
  }
}

/// The parameter selects NVDEC or software decoding.
class LiveDecoders : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) {
      options = nvdec_or_skip(backends);
    }
  }

  /// Decodes the packets, and compares their frames with `expected`. Returns how many came out.
  std::size_t expect_frames(LiveDecoder& decoder, std::span<const LivePacket> packets,
                            std::span<const Frame> expected) {
    std::size_t count = 0;
    for (const LivePacket& packet : packets) {
      decoder.send(packet);
    }
    decoder.drain();
    for (std::optional<LiveFrame> live; count < expected.size() && (live = decoder.receive());
         ++count) {
      const Frame& frame = live->frame;
      EXPECT_EQ(frame.memory() == Memory::cuda, decoder.report().is_nvdec);
      EXPECT_EQ(frame.format().size, expected[count].format().size);
      // NVDEC interleaves the chroma, so the luma is compared.
      const auto luma = [&](const Frame& of) {
        std::vector<std::uint8_t> samples = samples_on_host(of, backends);
        samples.resize(of.format().size.area());
        return samples;
      };
      EXPECT_TRUE(luma(frame) == luma(expected[count])) << count;
      EXPECT_NEAR(in_ms(frame.presentation.time), in_ms(expected[count].presentation.time), 1);
    }
    EXPECT_FALSE(decoder.receive());
    return count;
  }

  Backends backends;
  DecoderOptions options;
};

TEST_P(LiveDecoders, StartAtAnyKeyframeSkipAndChangeSize) {
  const VideoPackets packets(resizing_clip());
  const std::vector<Frame> all = frames_in_file(resizing_clip());
  const std::span video(packets.video);
  ASSERT_TRUE(video[8].is_key() && video[16].is_key());
  for (const auto goal : {LiveDecoder::Goal::low_delay, LiveDecoder::Goal::throughput}) {
    LiveDecoder late(packets.info, options, goal);
    EXPECT_EQ(expect_frames(late, video.subspan(8), std::span(all).subspan(8)), 32);

    LiveDecoder skipping(packets.info, options, goal);
    for (const LivePacket& packet : video.first(5)) {
      skipping.send(packet);
    }
    skipping.receive();
    skipping.flush();
    EXPECT_EQ(expect_frames(skipping, video.subspan(16), std::span(all).subspan(16)), 24);
    EXPECT_EQ(skipping.report().is_nvdec, GetParam());
    EXPECT_FALSE(skipping.has_met_damage());
  }
}

TEST_P(LiveDecoders, LoseNoFrameWhenTheFormatBecomesOneThatNvdecRefuses) {
  const std::filesystem::path file =
      joined_clips("to-444.h264", make_clip("live-420.h264", test_source(320, 240, 12) + "-g 8"),
                   make_clip("live-444.h264", test_source(320, 240, 6) + "-pix_fmt yuv444p"));
  const VideoPackets packets(file);
  options.insist_on_nvdec = false;
  LiveDecoder decoder(packets.info, options, LiveDecoder::Goal::low_delay);
  EXPECT_EQ(expect_frames(decoder, packets.video, frames_in_file(file)), 18);
  EXPECT_FALSE(decoder.report().is_nvdec);
}

INSTANTIATE_TEST_SUITE_P(With, LiveDecoders, testing::Bool(),
                         [](const auto& each) { return each.param ? "nvdec" : "software"; });

TEST(LiveDecoding, FallsBackToSoftwareUnlessNvdecIsRequired) {
  const std::filesystem::path file = streamed_clip("streamed.ts");
  const VideoPackets packets(file);
  const auto device = std::make_shared<NotNvdec>();
  if (device->reference() == nullptr) {
    GTEST_SKIP() << "this FFmpeg has no VAAPI to stand in for a device";
  }
  LiveDecoder decoder(packets.info, {.nvdec = device}, LiveDecoder::Goal::low_delay);
  std::vector<Frame> frames;
  for (const LivePacket& packet : packets.video) {
    decoder.send(packet);
    receive_all(decoder, frames);
  }
  decoder.drain();
  receive_all(decoder, frames);
  expect_same_video(frames, frames_in_file(file));
  EXPECT_THAT(decoder.report().why_not_nvdec, testing::HasSubstr("NVDEC"));

  LiveDecoder insisting(packets.info, {.nvdec = device, .insist_on_nvdec = true},
                        LiveDecoder::Goal::low_delay);
  insisting.send(packets.video.front());
  EXPECT_THAT([&] { insisting.receive(); }, fails_with<Unavailable>("NVDEC"));
}

}  // namespace
}  // namespace blitlens::test
