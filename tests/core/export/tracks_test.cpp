// What an export takes along besides video and sound.
#include <gmock/gmock.h>

#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string described(const fs::path& file, const std::string& entries) {
  return run(fmt::format("ffprobe -v error -show_entries {} -of default=nw=1 {}", entries,
                         quoted(file)))
      .out;
}

fs::path tagged_clip() {
  const fs::path tags = write_file("tags.txt",
                                   ";FFMETADATA1\ntitle=Run 7 \\= café\n"
                                   "[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=800\ntitle=one\n"
                                   "[CHAPTER]\nTIMEBASE=1/1000\nSTART=800\nEND=2000\ntitle=two\n");
  return make_clip("tagged.mov", pictures_for(2) + "-i " + quoted(tags) +
                                     " -map_metadata 1 -timecode 01:02:03:04"
                                     " -metadata creation_time=2024-05-06T07:08:09Z");
}

fs::path subtitled_clip(const std::string& extension, const std::string& codec) {
  const fs::path cues = write_file("cues.srt",
                                   "1\n00:00:00,200 --> 00:00:00,900\nFirst <i>é</i>\n\n"
                                   "2\n00:00:01,200 --> 00:00:01,900\nSecond\n");
  return make_clip("subtitled." + extension, pictures_for(2) + "-i " + quoted(cues) +
                                                 " -metadata:s:s language=fra -c:s " + codec);
}

std::string cues_of(const fs::path& file) {
  return run(fmt::format("ffmpeg -v error -copyts -i {} -map 0:s -f srt - | tr -d '\\r'",
                         quoted(file)))
      .out;
}

TEST(ExportMetadata, TagsChaptersAndTimecodeAreKept) {
  for (const char* name : {"tagged.mov", "tagged.mp4", "tagged.mkv"}) {
    const Exported exported = export_to(name, {.input = tagged_clip()});
    EXPECT_EQ(exported.notices, "") << name;
    EXPECT_THAT(described(exported.path, "format_tags:stream_tags"),
                AllOf(HasSubstr("title=Run 7 = café\n"), HasSubstr("=01:02:03:04\n"),
                      HasSubstr("creation_time=2024-05-06T07:08:09.000000Z\n")))
        << name;
    EXPECT_EQ(described(exported.path, "chapter=start_time:chapter_tags=title"),
              "start_time=0.000000\nTAG:title=one\nstart_time=0.800000\nTAG:title=two\n")
        << name;
  }
}

TEST(ExportMetadata, ARangeMovesChaptersAndTimecode) {
  const fs::path path =
      export_to("tagged-range.mkv", {.input = tagged_clip(), .from = 30, .to = 39}).path;
  EXPECT_EQ(described(path, "chapter=start_time,end_time:chapter_tags=title"),
            "start_time=0.000000\nend_time=0.400000\nTAG:title=two\n");
  EXPECT_THAT(described(path, "format_tags"), HasSubstr("=01:02:04:09\n"));
  EXPECT_THAT(
      described(export_to("tagged-50.mov", {.input = tagged_clip(), .rate = Ratio{50, 1}}).path,
                "stream_tags"),
      HasSubstr("timecode=01:02:03:08\n"));
}

TEST(ExportMetadata, TagsOfAnyNameReachAnMp4) {
  const fs::path clip = make_clip("rig.mkv", pictures_for(0.2) +
                                                 "-metadata title=T -metadata RIG=B7 "
                                                 "-metadata creation_time=2024-05-06T07:08:09Z");
  const Exported exported = export_to("rig.mp4", {.input = clip});
  EXPECT_EQ(exported.notices, "");
  EXPECT_THAT(described(exported.path, "format_tags"),
              AllOf(HasSubstr("RIG=B7\n"), HasSubstr("title=T\n"),
                    HasSubstr("creation_time=2024-05-06T07:08:09.000000Z\n")));
}

TEST(ExportMetadata, WhatHasNoPlaceIsNamedOnce) {
  EXPECT_EQ(export_to("tagged.ts", {.input = tagged_clip()}).notices,
            "the tag creation_time is left out, since .ts has no place for it\n"
            "the chapters are left out, since .ts has no place for them\n"
            "the timecode is left out, since .ts has no place for it\n");
  EXPECT_THAT(export_to("tagged.h264", {.input = tagged_clip()}).notices,
              HasSubstr("the tags creation_time, title are left out"));
}

TEST(ExportSubtitles, AreCopiedOrConverted) {
  const fs::path matroska = subtitled_clip("mkv", "srt");
  const fs::path mp4 = subtitled_clip("mp4", "mov_text");
  for (const auto& [clip, name, notice] : {std::tuple(matroska, "cues.mkv", ""),
                                           {mp4, "cues.mp4", ""},
                                           {matroska, "cues.mp4",
                                            "subtitle stream 1 is converted to MP4 timed text, "
                                            "since .mp4 cannot hold its subrip; .mkv can\n"},
                                           {mp4, "cues.mkv",
                                            "subtitle stream 1 is converted to SubRip, since .mkv "
                                            "cannot hold its mov_text; .mp4 can\n"}}) {
    const Exported exported = export_to(name, {.input = clip});
    EXPECT_EQ(exported.notices, notice);
    EXPECT_THAT(cues_of(exported.path),
                AllOf(HasSubstr("00:00:00,200 --> 00:00:00,900\n"), HasSubstr("First <i>é</i>"),
                      HasSubstr("00:00:01,200 --> 00:00:01,900\n"), HasSubstr("Second")))
        << clip << name;
    EXPECT_THAT(probe(exported.path, "stream_tags=language", "s"), ElementsAre("fra"));
  }
  EXPECT_EQ(export_to("cues.ts", {.input = matroska}).notices,
            "subtitle stream 1 is left out, since .ts cannot hold its subrip; .mkv can\n");
}

TEST(ExportSubtitles, FollowARangeAndAJoint) {
  const fs::path clip = subtitled_clip("mkv", "srt");
  EXPECT_THAT(cues_of(export_to("cues-range.mkv", {.input = clip, .from = 10, .to = 34}).path),
              AllOf(HasSubstr("00:00:00,000 --> 00:00:00,500\nFirst"),
                    HasSubstr("00:00:00,800 --> 00:00:01,000\nSecond")));
  EXPECT_THAT(
      cues_of(export_to("cues-twice.mkv", {.input = joined("cues-twice.mkv", {clip, clip})}).path),
      HasSubstr("3\n00:00:02,200 --> 00:00:02,900\nFirst"));
}

/// MP4 timed text with its sample entry renamed, as a camera's data track.
fs::path clip_with_data(const std::string& tag) {
  std::string bytes = read_file(subtitled_clip("mp4", "mov_text"));
  bytes.replace(bytes.rfind("tx3g"), 4, tag);
  bytes.replace(bytes.rfind("sbtl"), 4, "meta");
  bytes.replace(bytes.rfind("SubtitleHandler"), 15, "GoPro MET      ");
  return write_file(tag + ".mp4", bytes);
}

TEST(ExportData, AGoProsTelemetryIsKept) {
  const fs::path clip = clip_with_data("gpmd");
  const auto packets = [](const fs::path& file) {
    return run(fmt::format("ffprobe -v error -select_streams d -show_data_hash crc32 -show_entries "
                           "packet=pts_time,data_hash -of csv {}",
                           quoted(file)))
        .out;
  };
  ASSERT_THAT(packets(clip), HasSubstr("1.200000,CRC32"));
  for (const char* name : {"gopro.mp4", "gopro.mov"}) {
    const Exported exported = export_to(name, {.input = clip});
    EXPECT_EQ(exported.notices, "");
    EXPECT_EQ(packets(exported.path), packets(clip));
    EXPECT_THAT(described(exported.path, "stream=codec_tag_string:stream_tags=handler_name"),
                HasSubstr("codec_tag_string=gpmd\nTAG:handler_name=GoPro MET"));
  }
  EXPECT_EQ(export_to("gopro.mkv", {.input = clip}).notices,
            "data stream 1 is left out, since .mkv cannot hold its gpmd; .mp4 can\n");
  EXPECT_THAT(
      export_to("fdsc.mp4", {.input = clip_with_data("fdsc")}).notices,
      AllOf(HasSubstr("data stream 1 is left out"), HasSubstr("fdsc"), Not(HasSubstr(" can\n"))));
}

TEST(ExportData, CoversAndAttachmentsAreKeptOrNamed) {
  const fs::path cover = make_clip("cover.png", test_source(16, 16, 1));
  const fs::path clip = make_clip(
      "attached.mkv",
      fmt::format("{} -attach {} -metadata:s:1 mimetype=image/png -attach {} "
                  "-metadata:s:2 mimetype=text/plain",
                  pictures_for(0.2), quoted(cover), quoted(write_file("notes.txt", "n"))));
  const Exported matroska = export_to("attached.mkv", {.input = clip});
  EXPECT_EQ(matroska.notices, "");
  EXPECT_THAT(described(matroska.path, "stream_tags=filename"),
              AllOf(HasSubstr("cover.png"), HasSubstr("notes.txt")));
  const Exported mp4 = export_to("attached.mp4", {.input = clip});
  EXPECT_EQ(mp4.notices,
            "attachment stream 2 is left out, since .mp4 has no place for it; .mkv has\n");
  EXPECT_THAT(probe(mp4.path, "stream=codec_name:stream_disposition=attached_pic", "v:1"),
              ElementsAre("png,1"));
}

TEST(ExportData, OtherVideosAndProgramsAreNamed) {
  Input clip(make_clip("two-programs.ts", pictures_for(0.4) + tone_for(0.4) +
                                              "-map 0 -map 1 -map 0 -map 1 -c:a aac "
                                              "-program st=0:st=1 -program st=2:st=3"));
  clip.stream = 0;
  const Exported exported = export_to("one-program.mkv", {.input = clip});
  EXPECT_EQ(exported.notices,
            "video stream 2 is left out, since an export has one video stream\n"
            "audio stream 3 is left out, since it belongs to another program\n");
  EXPECT_THAT(probe(exported.path, "stream=index", "a"), ElementsAre("1"));
}

}  // namespace
}  // namespace blitlens::test
