#include "core/media/io/damage.hpp"

#include <gmock/gmock.h>

#include "core/media/index/frame_reader.hpp"
#include "core/media/io/library.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/damaging.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/odd_files.hpp"
#include "tests/support/playback_test.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

/// An undamaged clip of 50 frames, in the container that the extension names.
std::filesystem::path intact_clip(const std::string& extension) {
  const std::map<std::string, std::string> options{{"mp4", "-movflags faststart"},
                                                   {"webm", "-deadline realtime -cpu-used 8"},
                                                   {"ts", "-c:v libx264"},
                                                   {"mkv", ""},
                                                   {"h264", ""},
                                                   {"avi", ""},
                                                   {"y4m", ""}};
  return make_clip("whole." + extension,
                   test_source(160, 120, 50) + "-g 10 " + options.at(extension));
}

/// The parameter selects NVDEC or software decoding.
class Damaged : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    ffmpeg::capture_log();
    if (GetParam()) {
      options = {.nvdec = nvdec_or_skip(backends).nvdec};
    }
  }

  /// Reads every frame and returns the damage. Checks that the reader reports the right last frame.
  Damage read_through(const std::filesystem::path& file) const {
    FrameReader reader(file, options);
    FrameNumber count = 0;
    while (reader.read(count)) {
      ++count;
    }
    EXPECT_EQ(reader.damage().last_frame, count - 1) << file;
    return reader.damage();
  }

  Backends backends;
  DecoderOptions options;
};

TEST_P(Damaged, AFileThatIsCutShortSaysWhereItStops) {
  for (const std::string extension : {"mp4", "mkv", "webm", "avi", "y4m", "ts", "h264"}) {
    if (GetParam() && extension == "h264") {
      continue;  // only the last picture is damaged, which NVDEC does not report
    }
    const auto file = cut_short(intact_clip(extension));
    EXPECT_THAT(describe(read_through(file)),
                EndsWith(fmt::format("stops at frame {}", frames_by_ffmpeg(file) - 1)))
        << file;
  }
}

TEST_P(Damaged, GarbageInTheMiddleIsLocatedAndSkipped) {
  for (const std::string extension : {"mp4", "mkv", "webm", "ts"}) {
    const Damage damage = read_through(with_garbage(intact_clip(extension)));
    EXPECT_NEAR(static_cast<double>(damage.near.value_or(-1)), 25, 7) << extension;
    EXPECT_GE(damage.last_frame, 38) << extension;
    EXPECT_FALSE(damage.ends_early) << extension;
  }
}

TEST_P(Damaged, AnMp4ThatEndsBetweenTwoPacketsIsCutShortToo) {
  const std::int64_t keyframe =
      index_of(intact_clip("mp4"))->seek_point_for(30).value_or(SeekPoint{}).packet.place.position;
  const auto file = write_file("between.mp4", read_file(intact_clip("mp4")).substr(0, keyframe));
  EXPECT_EQ(describe(read_through(file)), "it is cut short or damaged, and stops at frame 29");
  EXPECT_EQ(describe(index_by_scanning(file)->damage), describe(read_through(file)));
}

TEST_P(Damaged, UndamagedFilesReportNoDamage) {
  std::vector<std::filesystem::path> files = external_media();
  std::erase_if(files, [](const auto& file) { return frames_by_ffmpeg(file) == 0; });
  for (const char* extension : {"mp4", "mkv", "webm", "avi", "y4m", "ts", "h264"}) {
    files.push_back(intact_clip(extension));
  }
  const std::string broadcast = read_file(intact_clip("ts"));
  const std::string open_gops = "-i " + quoted(open_gop_clip());
  files.insert(files.end(),
               {write_file("joined.ts", broadcast + broadcast),
                joined("joined.mkv", {intact_clip("mkv"), intact_clip("mkv")}),
                write_file("line-ended.y4m", read_file(intact_clip("y4m")) + "\n"),
                write_file("tuned-in.ts", broadcast.substr(std::size_t{188} * 20)),
                write_file("signed-off.h264",
                           read_file(intact_clip("h264")) + std::string("\0\0\0\1\x09\x10", 6)),
                make_clip("trimmed.mp4", "-ss 1.5 " + open_gops + " -c copy"),
                make_clip("trimmed.mkv", "-ss 1.5 " + open_gops + " -c copy"),
                make_clip("long-sound.mkv", open_gops + " -f lavfi -i sine=d=6 -c:v copy -c:a mp2"),
                make_clip("streamed.mkv", open_gops + " -c copy -live 1"), resizing_clip()});
  for (const auto& file : files) {
    EXPECT_EQ(describe(read_through(file)), "") << file;

    FrameReader seeking(file, options);
    const FrameNumber count = seeking.index_now();
    for (const FrameNumber number : {count - 1, count * 2 / 3, count / 3}) {
      seeking.read(number);
    }
    EXPECT_EQ(describe(seeking.damage()), "") << file;
  }
}

INSTANTIATE_TEST_SUITE_P(With, Damaged, testing::Bool(),
                         [](const auto& each) { return each.param ? "nvdec" : "software"; });

TEST_F(PlaybackTest, SaysOnceWhereADamagedFileStopsAndPlaysToThere) {
  ffmpeg::capture_log();
  const auto file =
      cut_short(make_clip("counting.mkv", "-i " + quoted(counting_clip()) + " -c copy"));
  const int last = frames_by_ffmpeg(file) - 1;
  playback.set_speed(Pace::unpaced);
  playback.open({file});
  run_until([&] { return std::ranges::count(shown, last) == 2 && !notices.empty(); });
  EXPECT_THAT(notices,
              ElementsAre(fmt::format("{}: it is cut short or damaged, and stops at frame {}",
                                      file.string(), last)));
}

TEST_F(PlaybackTest, SaysWhereAFrameTurnsOutNotToDecode) {
  playback.choose_decoder(DecoderChoice::software);
  playback.open({damaged_clip(4)});
  run_until([this] { return !notices.empty(); });
  EXPECT_THAT(notices, ElementsAre(EndsWith("it is damaged near frame 10, and stops at frame 99")));
}

}  // namespace
}  // namespace blitlens::test
