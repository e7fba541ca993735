// Tests the files of a playlist, the frame at a time, and jumps.
#include <thread>

#include <gmock/gmock.h>

#include "core/media/index/frame_reader.hpp"
#include "core/media/index/jumps.hpp"
#include "core/media/io/playlist_files.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::filesystem::path folder_with(const std::string& folder,
                                  std::initializer_list<const char*> names) {
  for (const char* name : names) {
    write_file(fmt::format("lists/{}/{}", folder, name), "");
  }
  return scratch_folder() / "lists" / folder;
}

std::vector<std::string> listed_names(const PlaylistFiles& playlist) {
  std::vector<std::string> names;
  names.reserve(playlist.paths.size());
  for (const std::filesystem::path& file : playlist.paths) {
    names.push_back(file.filename());
  }
  return names;
}

TEST(PlaylistFiles, AreTheMediaInNaturalOrder) {
  const auto folder = folder_with("mixed", {"b10.MP4", "B9.mkv", "a.png", "c.yuv", "d.npy", "e.dat",
                                            "f.dat", "a.srt", "a.mp3", ".g.mp4", "sub/h.mp4"});
  EXPECT_THAT(listed_names(playlist_of({folder}, false, false)),
              ElementsAre("a.png", "B9.mkv", "b10.MP4", "c.yuv", "d.npy"));
  EXPECT_THAT(listed_names(neighbours_of(folder / "f.dat")),
              ElementsAre("a.png", "B9.mkv", "b10.MP4", "c.yuv", "d.npy", "e.dat", "f.dat"));
  EXPECT_THAT(listed_names(playlist_of(
                  {folder / "sub", folder / "e.dat", folder / "sub/h.mp4", folder / "absent.mp4"},
                  false, false)),
              ElementsAre("absent.mp4", "e.dat", "h.mp4"));
  EXPECT_THAT(playlist_of({folder_with("deep", {"data/1.mp4"})}, false, false).problems,
              ElementsAre(HasSubstr("no videos or images of its own; there are some in")));
}

TEST(PlaylistFiles, KeepAFolderOfOneSequenceWhole) {
  const auto count_in = [](const char* folder, std::initializer_list<const char*> names) {
    return playlist_of({folder_with(folder, names)}, false, false).paths.size();
  };
  EXPECT_EQ(count_in("one", {"f1.png", "f2.png", "f10.png", "poses.npy", "times.txt"}), 1);
  EXPECT_EQ(count_in("and video", {"f1.png", "f2.png", "f.mp4"}), 3);
  EXPECT_EQ(count_in("and mask", {"f1.png", "f2.png", "mask.png"}), 3);
  EXPECT_EQ(count_in("rig", {"1_cam0.png", "2_cam0.png", "1_cam1.png", "2_cam1.png"}), 4);
  EXPECT_EQ(count_in("clips", {"1.mp4", "2.mp4"}), 2);
  EXPECT_EQ(count_in("animations", {"1.gif", "2.gif"}), 2);
  EXPECT_THAT(listed_names(playlist_of({scratch_folder() / "lists/rig"}, true, false)),
              ElementsAre("rig"));
}

/// The first `count` of 100 frames, of which 50 last 40 ms and the others 3 s. Every 30th is a
/// keyframe.
std::shared_ptr<FrameIndex> slowing_index(int count) {
  auto index = std::make_shared<FrameIndex>();
  for (int number = 0; number < count; ++number) {
    const PacketMark key{.ordinal = number};
    index->append(number, index->length(), number < 50 ? 40ms : 3s,
                  number % 30 == 0 ? &key : nullptr);
  }
  index->is_complete = count == 100;
  return index;
}

TEST(FrameAtTime, FindsEachFrameFromItsRoundedTime) {
  const FrameIndex ntsc(3000, {30000, 1001});
  for (FrameNumber number = 0; number <= ntsc.count(); ++number) {
    ASSERT_EQ(ntsc.frame_at(std::chrono::round<std::chrono::milliseconds>(ntsc.time_of(number))),
              number);
  }
  EXPECT_EQ(FrameIndex(100, {10000, 1}).frame_at(1ms), 10);
  EXPECT_EQ(slowing_index(100)->frame_at(4999ms), 50);
  EXPECT_EQ(slowing_index(100)->frame_at(-1s), 0);
  EXPECT_EQ(slowing_index(100)->frame_at(1h), 100);
}

TEST(Jumps, AddUpInTimeAndAlwaysMove) {
  Jumps jumps;
  Jumps::Place place{.index = std::make_shared<FrameIndex>(4000, Ratio{30000, 1001})};
  for (int i = 0; i < 100; ++i) {
    place.position = jumps.by_time(1s, place).value_or(-1);
  }
  EXPECT_EQ(place.position, 2997);
  place.position = jumps.by_time(1h, place).value_or(-1);
  EXPECT_EQ(place.position, 3999);
  EXPECT_EQ(jumps.by_time(-1s, place), 3969);

  place = {.position = 60, .index = slowing_index(100)};
  EXPECT_EQ(jumps.by_time(1s, place), 61);
  place.position = 61;
  EXPECT_EQ(jumps.by_time(-1s, place), 60);
}

TEST(Jumps, AreFinishedAsTheIndexGrows) {
  Jumps jumps;
  Jumps::Place place;
  EXPECT_EQ(jumps.by_time(1s, place), 25);
  place.position = 27;
  place.index = slowing_index(40);
  EXPECT_EQ(jumps.resume(place), std::nullopt);  // the estimate was right

  EXPECT_EQ(jumps.to_time(8s, place), 200);
  EXPECT_EQ(jumps.resume(place), std::nullopt);
  place.index = slowing_index(55);
  EXPECT_EQ(jumps.resume(place), 52);
  EXPECT_EQ(jumps.resume(place), std::nullopt);

  place.position = 52;
  EXPECT_EQ(jumps.by_keyframe(1, place), std::nullopt);
  EXPECT_EQ(jumps.by_keyframe(1, place), std::nullopt);
  Jumps cancelled = jumps;
  cancelled.cancel();
  place.index = slowing_index(100);
  EXPECT_EQ(jumps.resume(place), 90);
  EXPECT_EQ(cancelled.resume(place), std::nullopt);
  place.position = 90;
  EXPECT_EQ(jumps.by_keyframe(1, place), std::nullopt);
  EXPECT_EQ(jumps.by_keyframe(-1, place), 60);
}

TEST(Jumps, GetPastTheKeyframeThatPlaybackHasJustLeft) {
  Jumps jumps;
  Jumps::Place place{.position = 45, .index = slowing_index(100), .is_playing = true};
  EXPECT_EQ(jumps.by_keyframe(-1, place), 30);
  place.position = 33;
  EXPECT_EQ(jumps.by_keyframe(-1, place), 0);
}

TEST(ProvisionalIndex, ListsTheStartOfASlowScanButNumbersNoFrames) {
  SharedIndex partial;
  int packets = 0;
  const auto began = Clock::now();
  const auto stall = [&] {
    std::this_thread::sleep_for(++packets == 90 ? 250ms + (Clock::now() - began) : 0ms);
    return false;
  };
  const SharedIndex whole = scan_for_index(counting_clip(), stall,
                                           [&](SharedIndex index) { partial = std::move(index); });
  ASSERT_TRUE(partial && partial->is_provisional && !partial->is_complete);
  ASSERT_GT(partial->count(), 0);
  for (FrameNumber number = 0; number < partial->count(); ++number) {
    EXPECT_EQ(partial->time_of(number), whole->time_of(number));
  }

  const auto ignored = slowing_index(40);
  ignored->is_provisional = true;
  FrameReader reader(counting_clip(), {});
  reader.use_index(ignored);
  EXPECT_EQ(reader.start_for(35), 0);
}

}  // namespace
}  // namespace blitlens::test
