#include <sstream>

#include <gmock/gmock.h>

#include "tests/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

/// Two seconds, silent until frame 30 and loud from then on.
std::filesystem::path clip_with_a_beep(const std::string& name, const std::string& arguments) {
  return make_clip(name, test_source(32, 32, 50) +
                             "-f lavfi -i 'aevalsrc=gte(t\\,1.2)*sin(t*6000):d=2' " + arguments);
}

/// From the first frame until the sound, as ffmpeg decodes both.
double seconds_to_the_beep(const std::filesystem::path& file) {
  const std::string log =
      run(fmt::format("ffmpeg -copyts -i {} -vn -af silencedetect=d=0.05:n=0.2 -f null -",
                      quoted(file)))
          .err;
  const std::string label = "silence_end: ";
  double seconds = 0;
  std::istringstream(log.substr(log.find(label) + label.size())) >> seconds;
  return seconds - packet_times(file).at(0);
}

std::string audio_hash(const std::filesystem::path& file) {
  return run(fmt::format("ffmpeg -v error -i {} -map 0:a -c copy -f streamhash -", quoted(file)))
      .out;
}

TEST(ExportAudio, EveryTrackIsCopiedWholeAndInSync) {
  const auto clip = clip_with_a_beep(
      "export-tracks.mp4", "-map 0 -map 1 -map 1 -c:a:1 ac3 -metadata:s:a:1 language=deu");
  ASSERT_THAT(audio_hash(clip), testing::HasSubstr("1,a,"));
  for (const char* name : {"tracks.mp4", "tracks.mkv"}) {
    const Exported exported = export_to(name, {.input = clip});
    EXPECT_EQ(audio_hash(exported.path), audio_hash(clip)) << name;
    EXPECT_NEAR(seconds_to_the_beep(exported.path), 1.2, 0.003) << name;
    EXPECT_THAT(probe(exported.path, "stream_tags=language", "a:1"), testing::ElementsAre("deu"));
  }
}

TEST(ExportAudio, ARangeIsCutAndInSync) {
  // The broadcast's clock does not start at 0, nor its audio with its video.
  for (const auto& clip : {clip_with_a_beep("export-beep.mp4", ""),
                           clip_with_a_beep("export-beep.ts", "-c:v libx264 -c:a aac")}) {
    for (const char* name : {"cut.mp4", "cut.mkv"}) {
      const auto path =
          export_to(name, {.input = clip, .from = 20, .to = 39, .rate = Ratio{10, 1}}).path;
      EXPECT_NEAR(seconds_to_the_beep(path), 0.4, 0.003) << clip << name;
      EXPECT_EQ(packet_times(path).front(), 0);
      const std::vector<double> times = packet_times(path, "a:0");
      EXPECT_NEAR(times.front(), 0, 0.05);
      EXPECT_NEAR(times.back(), 0.8, 0.025);
    }
  }
}

TEST(ExportAudio, WhatPlaysBeforeTheFirstFrameIsKept) {
  const auto clip = clip_with_a_beep("export-late.mkv", "-vf setpts=PTS+0.4/TB -c:a flac");
  const auto path = export_to("late.mp4", {.input = clip}).path;
  EXPECT_EQ(audio_hash(path), audio_hash(clip));
  EXPECT_NEAR(seconds_to_the_beep(path), 0.8, 0.003);
  EXPECT_NEAR(packet_times(export_to("late-range.mp4", {.input = clip, .to = 5}).path).at(0), 0,
              0.001);
}

TEST(ExportAudio, ABroadcastStaysInSyncAcrossSplicesAndDropouts) {
  const std::string codecs = " -c:v libx264 -c:a aac";
  // Its sound lasts longer than its second of video.
  const std::string quiet = read_file(
      make_clip("export-quiet.ts",
                "-f lavfi -i testsrc2=s=32x32:r=25:d=1 -f lavfi -i aevalsrc=0:d=1.5" + codecs));
  const std::string beep = read_file(clip_with_a_beep("export-beep.ts", codecs));
  const auto spliced = write_file("export-spliced.ts", quiet + quiet + quiet + beep);
  EXPECT_NEAR(seconds_to_the_beep(export_to("spliced.mkv", {.input = spliced}).path), 4.2, 0.03);

  const auto dropout =
      make_clip("export-dropout.ts",
                "-f lavfi -i testsrc2=s=32x32:r=5:d=14 -f lavfi -i "
                "'aevalsrc=gte(t\\,13)*sin(t*6000):d=14' -af 'aselect=not(between(t\\,1\\,12.5))'" +
                    codecs);
  EXPECT_NEAR(seconds_to_the_beep(export_to("dropout.mkv", {.input = dropout}).path), 13, 0.03);
}

TEST(ExportAudio, WhatTheFileCannotHoldIsLeftOutWithANotice) {
  const auto clip = clip_with_a_beep("export-law.mov", "-c:a pcm_mulaw");
  const Exported exported = export_to("law.mp4", {.input = clip});
  EXPECT_EQ(exported.notices,
            "audio stream 1 is left out, since .mp4 cannot hold its pcm_mulaw; .mkv can\n");
  EXPECT_EQ(exported.report.frames, 50);
  EXPECT_EQ(audio_hash(export_to("law.mkv", {.input = clip}).path), audio_hash(clip));
}

}  // namespace
}  // namespace blitlens::test
