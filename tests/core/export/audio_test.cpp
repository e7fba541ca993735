#include <sstream>

#include <gmock/gmock.h>

#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/odd_files.hpp"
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

/// Of the first track, as ffmpeg decodes it.
double seconds_of_sound(const std::filesystem::path& file) {
  constexpr double rate = 8000;
  const std::string samples =
      run(fmt::format("ffmpeg -v error -i {} -map 0:a:0 -ac 1 -ar 8000 -f u8 -", quoted(file))).out;
  return static_cast<double>(samples.size()) / rate;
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

TEST(ExportAudio, WebmGetsOpusInSyncFromAnyRateAndLayout) {
  const auto clip = clip_with_a_beep("export-surround.mkv",
                                     "-ar 22050 -af 'pan=5.1(side)|FL=c0|SR=c0' -c:a pcm_s16le");
  const Exported whole = export_to("opus.webm", {.input = clip});
  EXPECT_THAT(whole.notices, testing::HasSubstr("re-encoded as Opus"));
  EXPECT_THAT(probe(whole.path, "stream=codec_name,channels", "a"), testing::ElementsAre("opus,6"));
  EXPECT_NEAR(seconds_to_the_beep(whole.path), 1.2, 0.003);
  EXPECT_THAT(describe(whole.report), testing::EndsWith("Sound: 1 track"));

  const Exported copied = export_to("copied.webm", {.input = whole.path});
  EXPECT_EQ(copied.notices, "");
  EXPECT_NEAR(seconds_to_the_beep(copied.path), 1.2, 0.003);

  const Exported mute = export_to("mute.webm", {.input = clip, .to = 1, .keeps_sound = false});
  EXPECT_THAT(probe(mute.path, "stream=codec_name", "a"), testing::IsEmpty());
  EXPECT_EQ(mute.notices, "");
}

TEST(ExportAudio, ARangeOfTimesFollowsAVariableRateAndCutsTheSound) {
  using namespace std::chrono_literals;
  // From 0.4 s on, only every fifth frame is left.
  const auto clip = clip_with_a_beep(
      "export-sparse.mkv", R"(-vf "select='lt(n,10)+not(mod(n,5))'" -fps_mode vfr -c:a flac)");
  const auto path =
      export_to("timed.webm", {.input = clip, .from = Duration(900ms), .to = Duration(1550ms)})
          .path;
  const std::vector<double> times = packet_times(path);
  EXPECT_THAT(times, testing::Pointwise(testing::DoubleNear(1e-6), {0.0, 0.1, 0.3, 0.5}));
  EXPECT_NEAR(seconds_to_the_beep(path), 0.3, 0.003);
  EXPECT_NEAR(seconds_of_sound(path), 0.65, 0.008);
  EXPECT_THAT(export_to("timed.mp4", {.input = clip, .from = 16, .to = Duration(1min)}).notices,
              testing::HasSubstr("before 1:00.000"));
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
  const auto path = export_to("spliced.mkv", {.input = spliced}).path;
  EXPECT_NEAR(seconds_to_the_beep(path), packet_times(path).at(75 + 30) - packet_times(path).at(0),
              0.003);
  EXPECT_EQ(packet_times(path, "a:0").size(), packet_times(spliced, "a:0").size());

  const auto dropout =
      make_clip("export-dropout.ts",
                "-f lavfi -i testsrc2=s=32x32:r=5:d=14 -f lavfi -i "
                "'aevalsrc=gte(t\\,13)*sin(t*6000):d=14' -af 'aselect=not(between(t\\,1\\,12.5))'" +
                    codecs);
  EXPECT_NEAR(seconds_to_the_beep(export_to("dropout.mkv", {.input = dropout}).path), 13, 0.03);
}

TEST(ExportAudio, WhatPlaysThroughAGapInTheVideoIsKept) {
  const auto clip = clip_with_a_gap_in_the_video();
  for (const char* name : {"gap.mp4", "gap.mkv"}) {
    const Exported exported = export_to(name, {.input = clip});
    EXPECT_EQ(exported.notices, "");
    EXPECT_EQ(packet_times(exported.path, "a:0").size(), packet_times(clip, "a:0").size());
    const std::vector<double> frames = packet_times(exported.path);
    EXPECT_NEAR(frames.at(25) - frames.at(0), 20, 0.002);
  }
}

TEST(ExportAudio, ATrackThatStartsLongAfterTheVideoIsKept) {
  const auto clip =
      make_clip("export-late-sound.ts", pictures_for(14, "5") + "-itsoffset 12 " +
                                            tone_for(2, 44100) + "-c:v libx264 -c:a aac");
  for (const char* name : {"late-sound.mkv", "late-sound.mp4"}) {
    const Exported exported = export_to(name, {.input = clip});
    EXPECT_EQ(exported.notices, "");
    const std::vector<double> times = packet_times(exported.path, "a:0");
    ASSERT_EQ(times.size(), 88);
    EXPECT_NEAR(times.front(), 11.977, 0.003);
    EXPECT_NEAR(times.at(5) - times.front(), 5 * 1024 / 44100.0, 0.002);
    EXPECT_NEAR(seconds_of_sound(exported.path), 2.04, 0.03);
  }
}

TEST(ExportAudio, JoinedRecordingsKeepAllOfItInSync) {
  const std::string codecs = "-c:v libx264 -c:a aac";
  const auto quiet = [&](const std::string& name, const std::string& options) {
    return make_clip(name,
                     test_source(32, 32, 50) + "-f lavfi -i aevalsrc=0:d=2 " + codecs + options);
  };
  const auto beep = clip_with_a_beep("export-beep.ts", codecs);
  const std::string changes =
      "audio stream 1 is re-encoded as FLAC, since its format changes mid-stream\n";
  for (const auto& [clip, notice] :
       {std::pair(joined("two.mkv", {quiet("quiet.mkv", ""), clip_with_a_beep("beep.mkv", codecs)}),
                  std::string()),
        {joined("two-pids.ts", {quiet("quiet-moved.ts", " -mpegts_start_pid 512"), beep}), ""},
        {joined("two-rates.ts", {quiet("quiet-48k.ts", " -ar 48000 -ac 2"), beep}), changes},
        {joined("two-codecs.ts", {quiet("quiet-mp2.ts", " -c:a mp2"), beep}), changes}}) {
    const Exported exported = export_to("two.mkv", {.input = clip});
    const std::vector<double> frames = packet_times(exported.path);
    ASSERT_EQ(frames.size(), 100) << clip;
    EXPECT_EQ(exported.notices, notice) << clip;
    EXPECT_NEAR(seconds_to_the_beep(exported.path), frames.at(80) - frames.at(0), 0.021) << clip;
    EXPECT_NEAR(seconds_of_sound(exported.path), 4.07, 0.05) << clip;
  }
}

TEST(ExportAudio, WhatTheFileCannotHoldIsEncodedAnew) {
  const auto clip = clip_with_a_beep("export-law.mov", "-c:a pcm_mulaw");
  const Exported exported = export_to("law.mp4", {.input = clip});
  EXPECT_EQ(
      exported.notices,
      "audio stream 1 is re-encoded as AAC, since .mp4 cannot hold its pcm_mulaw; .mkv can\n");
  EXPECT_NEAR(seconds_to_the_beep(exported.path), 1.2, 0.003);
  EXPECT_NEAR(seconds_of_sound(exported.path), 2, 0.025);
  const auto range = export_to("law-range.mp4", {.input = clip, .from = 20, .to = 39}).path;
  EXPECT_NEAR(seconds_to_the_beep(range), 0.4, 0.003);
  EXPECT_NEAR(seconds_of_sound(range), 0.8, 0.05);
  EXPECT_EQ(audio_hash(export_to("law.mkv", {.input = clip}).path), audio_hash(clip));
  EXPECT_EQ(export_to("law.h264", {.input = clip}).notices,
            "audio stream 1 is left out, since .h264 cannot hold its pcm_mulaw; .mkv can\n");
}

TEST(ExportAudio, AnAviGetsSilenceBeforeALateTrack) {
  const auto clip =
      make_clip("export-late-start.mkv", pictures_for(2) + "-itsoffset 1.2 " + tone_for(0.8) +
                                             "-af volume=6 -c:a pcm_s16le");
  const Exported exported = export_to("late.avi", {.input = clip});
  EXPECT_EQ(exported.notices,
            "audio stream 1 is re-encoded as PCM, since .avi holds no gaps in sound\n");
  EXPECT_NEAR(seconds_to_the_beep(exported.path), 1.2, 0.003);
}

}  // namespace
}  // namespace blitlens::test
