// Frames keep their times in files with gaps, splices and unusual timestamps.
#include <gmock/gmock.h>

#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

/// Each frame's time and then the end time, in seconds. Checks that the index agrees with reading
/// in order.
std::vector<double> times_in(const std::filesystem::path& file) {
  const SharedIndex index = index_of(file);
  FrameReader reader(file, {});
  std::vector<double> times;
  Duration end{};
  while (const std::optional<Frame> frame = reader.read(std::ssize(times))) {
    const Presentation& shown = frame->presentation;
    EXPECT_EQ(shown.time, index->time_of(shown.number)) << file << " frame " << shown.number;
    times.push_back(in_seconds(shown.time));
    end = shown.time + shown.duration;
  }
  EXPECT_EQ(end, index->length()) << file;
  EXPECT_EQ(describe(reader.damage()), "") << file;
  times.push_back(in_seconds(end));
  return times;
}

auto are_steady(int frames, double period = 0.04) {
  std::vector<double> times;
  for (int frame = 0; frame <= frames; ++frame) {
    times.push_back(frame * period);
  }
  return testing::Pointwise(DoubleNear(1e-4), times);
}

std::filesystem::path broadcast(const std::string& name, const std::string& arguments) {
  return make_clip(name + ".ts", arguments + " -c:v libx264 -c:a aac");
}

TEST(MediaTime, AGapThatTheSoundPlaysThroughIsKept) {
  const std::vector<double> times = times_in(clip_with_a_gap_in_the_video());
  ASSERT_EQ(times.size(), 75 + 1);
  EXPECT_DOUBLE_EQ(times[24], 4.8);
  EXPECT_DOUBLE_EQ(times[25], 20);
  EXPECT_DOUBLE_EQ(times.back(), 30);
}

TEST(MediaTime, AGapInARecordingWithoutSoundIsKept) {
  const auto clip = broadcast("motion", pictures_for(2) +
                                            "-vf 'setpts=PTS+gte(N\\,25)*60/TB' "
                                            "-fps_mode passthrough");
  EXPECT_DOUBLE_EQ(times_in(clip).at(25), 61);
}

TEST(MediaTime, ATimeLapseKeepsItsPace) {
  EXPECT_THAT(times_in(broadcast("lapse", pictures_for(60, "1/15") + tone_for(60))),
              are_steady(4, 15));
  EXPECT_THAT(times_in(broadcast("silent-lapse", pictures_for(90, "1/15"))), are_steady(6, 15));
  // This clip's headers say 25 frames a second.
  const std::vector<double> times = times_in(broadcast(
      "slow-lapse", pictures_for(0.2) + "-vf setpts=N*900/TB -fps_mode passthrough -bf 0"));
  EXPECT_THAT(std::vector(times.begin(), times.end() - 1), are_steady(4, 900));
}

TEST(MediaTime, ATrackThatStartsLateEndsWithItsEditList) {
  std::string bytes = read_file(
      make_clip("late-track.mp4",
                pictures_for(1) + "-c:v libx264 -video_track_timescale 1000 -output_ts_offset 2"));
  // Make the track's media longer than the part that the edit list shows.
  constexpr std::size_t length_offset = 20;
  bytes.replace(bytes.rfind("mdhd") + length_offset, 4, big_endian(1500));
  EXPECT_THAT(times_in(write_file("longer-media.mp4", bytes)), are_steady(25));
}

TEST(MediaTime, AJumpOfAllStreamsIsASplice) {
  const std::string both = pictures_for(2) + tone_for(1.5);
  const auto early = broadcast("early", both);
  const auto late = broadcast("much-later", both + "-output_ts_offset 500");
  EXPECT_THAT(times_in(joined("forwards.ts", {early, late})), are_steady(100));
  EXPECT_THAT(times_in(joined("backwards.ts", {late, early, early})), are_steady(150));
  const auto silent = broadcast("silent", pictures_for(2));
  const auto silent_late = broadcast("silent-later", pictures_for(2) + "-output_ts_offset 5000");
  EXPECT_THAT(times_in(joined("silent-forwards.ts", {silent, silent_late})), are_steady(100));
}

TEST(MediaTime, ASpliceWaitsForSoundThatOutlastsTheVideo) {
  const auto part = make_clip("outlasting.mkv", pictures_for(1) + tone_for(1.5) + "-c:a pcm_s16le");
  const std::vector<double> times = times_in(joined("outlasting-twice.mkv", {part, part}));
  EXPECT_THAT(std::vector(times.begin() + 24, times.begin() + 27), ElementsAre(0.96, 1.5, 1.54));
}

TEST(MediaTime, ARecordingGoesOnWithOtherPidsOrAnotherCodec) {
  const auto first = broadcast("first", pictures_for(1));
  const auto moved =
      broadcast("moved", pictures_for(1) + "-mpegts_start_pid 512 -mpegts_pmt_start_pid 4000");
  const auto renamed =
      broadcast("renamed", pictures_for(1) + "-mpegts_start_pid 700 -mpegts_service_id 9");
  const auto mpeg2 = make_clip("mpeg2.ts", test_source(96, 64, 25));
  EXPECT_THAT(times_in(joined("changing.ts", {first, moved, first, mpeg2, renamed})),
              are_steady(125));
  EXPECT_EQ(FrameReader(scratch_folder() / "changing.ts", {}).info().streams.size(), 1);

  const auto vp8 = make_clip("vp8-part.mkv", test_source(96, 64, 25) + "-c:v libvpx");
  const auto h264 = make_clip("h264-part.mkv", pictures_for(1));
  EXPECT_THAT(times_in(joined("changing.mkv", {h264, vp8, h264})), are_steady(75));
}

TEST(MediaTime, TwoSimultaneousProgramsAreNotASplice) {
  const auto both = broadcast(
      "programs", pictures_for(1) + pictures_for(2) + "-map 0 -map 1 -program st=0 -program st=1");
  Input second(both);
  second.stream = 1;
  EXPECT_EQ(index_of(second)->count(), 50);
  EXPECT_EQ(FrameReader(both, {}).info().streams.size(), 2);
}

TEST(MediaTime, OneCorruptTimestampMovesNothing) {
  std::string bytes = read_file(broadcast("steady", pictures_for(2) + "-bf 0"));
  std::size_t header = 0;
  for (int frame = 0; frame <= 10; ++frame) {
    header = bytes.find(std::string("\0\0\1\xE0", 4), header + 1);
  }
  bytes.at(header + 10) = '\x40';  // adds about fifty minutes to the timestamp
  EXPECT_THAT(times_in(write_file("stray.ts", bytes)), are_steady(50));
}

TEST(MediaTime, TimestampsInDecodingOrderAreGivenOutInDisplayOrder) {
  EXPECT_THAT(times_in(clip_without_composition_offsets()), are_steady(98));
  for (const std::string codec : {"libx265 -x265-params log-level=0", "mpeg4 -bf 2"}) {
    EXPECT_THAT(times_in(make_clip(codec.substr(0, 5) + "-unordered.mkv",
                                   pictures_for(1) + "-c:v " + codec +
                                       " -bsf:v setts=pts=DTS-STARTDTS:dts=DTS-STARTDTS")),
                are_steady(25));
  }
}

TEST(MediaTime, RepeatedTimestampsDoNotAddUpToADelay) {
  EXPECT_THAT(
      times_in(make_clip("thirds.mkv",
                         pictures_for(1.2) + "-c:v mjpeg -bsf:v 'setts=ts=floor(N/3)*3*DURATION'")),
      are_steady(30));
}

TEST(MediaTime, ARawStreamLongerThanTheProbeKeepsItsRate) {
  EXPECT_THAT(times_in(make_clip("long.h264", pictures_for(10))), are_steady(250));
}

TEST(MediaTime, AHeldLastFrameKeepsItsLength) {
  EXPECT_THAT(times_in(clip_with_a_held_last_frame()), ElementsAre(0, 0.1, 0.2, 5.2));
}

}  // namespace
}  // namespace blitlens::test
