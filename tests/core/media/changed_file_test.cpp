// A file that is deleted, replaced or written to while it is open.
#include <fstream>

#include <gmock/gmock.h>

#include "core/export/exporter.hpp"
#include "core/race/race.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/playback_test.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr auto has_changed = "has changed since it was opened";

auto throws_saying(const std::string& words) {
  return testing::ThrowsMessage<Error>(HasSubstr(words));
}

/// The counting clip in reverse, so that any frame read from it by mistake is noticed.
std::filesystem::path reversed_clip() {
  return make_clip("impostor.mp4", "-i " + quoted(counting_clip()) + " -vf reverse -qp 1 -g 20");
}

class ChangedFile : public PlaybackTest {
 protected:
  void open_at_frame_30() {
    playback.limit_cache(0);
    playback.open({clip, 30, true});
    run_until([this] { return playback.status().source.index != nullptr; });
    ASSERT_EQ(settled(), 30);
  }

  void rename_over() const {
    std::filesystem::rename(write_file("newcomer.mp4", read_file(reversed_clip())), clip);
  }

  std::filesystem::path clip = write_file("changing.mp4", read_file(counting_clip()));
};

TEST_F(ChangedFile, ADeletedFileKeepsPlaying) {
  open_at_frame_30();
  std::filesystem::remove(clip);
  playback.seek(85);
  EXPECT_EQ(settled(), 85);
  playback.seek(3);
  EXPECT_EQ(settled(), 3);
  EXPECT_THAT(notices, testing::IsEmpty());
}

TEST_F(ChangedFile, AReplacedFileKeepsPlayingAndANewDecoderRefusesTheReplacement) {
  open_at_frame_30();
  rename_over();
  playback.seek(85);
  EXPECT_EQ(settled(), 85);
  playback.choose_decoder(DecoderChoice::software);
  EXPECT_EQ(settled(), 85);
  EXPECT_THAT(notices, Contains(HasSubstr(std::string("changing.mp4: ") + has_changed)));

  playback.open({clip, 85, true});
  EXPECT_EQ(settled(), 99 - 85);
}

TEST_F(ChangedFile, AnOverwrittenOrTruncatedFileStopsWithANotice) {
  for (const std::string& bytes : {read_file(reversed_clip()), std::string()}) {
    write_file("changing.mp4", read_file(counting_clip()));
    open_at_frame_30();
    write_file("changing.mp4", bytes);
    notices.clear();
    playback.seek(85);
    EXPECT_EQ(settled(), 30);
    EXPECT_THAT(notices, Contains(HasSubstr(bytes.empty() ? "changing.mp4: " : has_changed)));
  }
}

TEST_F(ChangedFile, IndexerExportAndRaceRefuseTheReplacement) {
  open_at_frame_30();
  rename_over();
  const Input input = playback.status().source.info->input;
  EXPECT_THAT([&] { index_by_scanning(input); }, throws_saying(has_changed));
  EXPECT_THAT([&] { index_of(input); }, throws_saying(has_changed));
  EXPECT_THAT([&] { run_export({.input = input, .output = scratch_folder() / "never.mkv"}); },
              throws_saying(has_changed));
  EXPECT_THAT([&] { run_race([] { return nullptr; }, {.file = input}); },
              throws_saying(has_changed));
}

TEST(ChangedFiles, ARecordingMayGrowAndAFileBeTouched) {
  const std::string whole =
      read_file(make_clip("recording.ts", "-i " + quoted(counting_clip()) + " -c copy"));
  const std::size_t half = whole.size() / 188 / 2 * 188;
  const Input input(write_file("growing.ts", whole.substr(0, half)));
  FrameReader reader(input, {});
  EXPECT_TRUE(reader.read(5));
  std::ofstream(input.path, std::ios::binary | std::ios::app) << whole.substr(half);
  EXPECT_TRUE(reader.read(6));
  last_write_time(input.path, last_write_time(input.path) + std::chrono::hours(1));
  EXPECT_EQ(index_of(input)->count(), 100);
}

TEST(ChangedFiles, ARecorderMayFillInTheHeaderWhenItStops) {
  const std::string whole =
      read_file(make_clip("recorded.mkv", "-i " + quoted(open_gop_clip()) + " -c copy"));
  std::string under_way = whole.substr(0, whole.size() / 2);
  under_way.replace(under_way.find("Lavf"), 4, "....");  // one of the header's fields
  const Input input(write_file("stopping.mkv", under_way));
  FrameReader reader(input, {});
  EXPECT_TRUE(reader.read(5));
  std::fstream(input.path, std::ios::binary | std::ios::in | std::ios::out) << whole;
  EXPECT_TRUE(reader.read(20));
  EXPECT_EQ(index_of(input)->count(), 100);
}

TEST(ChangedFiles, RawFramesOfTheSameSizeAreToldApart) {
  Input input(write_file("frames.yuv", std::string(1152, 'a')));
  input.raw = RawFormat{{16, 16}};
  FrameReader reader(input, {});
  reader.index_now();
  std::filesystem::rename(write_file("others.yuv", std::string(1152, 'b')), input.path);
  EXPECT_THAT([&] { reader.read(2); }, throws_saying(has_changed));
}

TEST(ChangedFiles, ASequenceKeepsItsNumbersAndNamesAnImageThatHasGoneOrChanged) {
  const Input input(make_clip("kept%d.png", test_source(32, 24, 40) + "-start_number 0"));
  FrameReader first(input, {});
  const auto frame_35 = samples_of(first.read(35).value_or(Frame{}));
  ASSERT_EQ(run("rm kept1.png; cp kept0.png new.png; mv new.png kept2.png").status, 0);

  FrameReader second(input, {});
  EXPECT_EQ(second.index_now(), 40);
  EXPECT_EQ(samples_of(second.read(35).value_or(Frame{})), frame_35);
  EXPECT_THAT([&] { second.read(1); }, throws_saying("kept1.png: No such file"));
  EXPECT_THAT([&] { second.read(2); }, throws_saying(std::string("kept2.png: ") + has_changed));
}

}  // namespace
}  // namespace blitlens::test
