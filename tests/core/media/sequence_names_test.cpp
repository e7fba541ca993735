// Which of a folder's files are the frames, for the names that real data sets have.
#include "core/media/io/sequence_names.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace blitlens::test {
namespace {

using Names = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Names names_from(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

/// The names made by putting every pair of values into the pattern's {0} and {1}.
Names grid_of(const std::string& pattern, std::pair<int, int> first, std::pair<int, int> second) {
  Names names;
  for (int one = first.first; one <= first.second; ++one) {
    for (int other = second.first; other <= second.second; ++other) {
      names.push_back(fmt::format(fmt::runtime(pattern), one, other));
    }
  }
  return names;
}

Names reversed(Names names) {
  std::ranges::reverse(names);
  return names;
}

/// Checks that the whole sequence opens from its first image, its last image and its folder.
void expect_whole(const Names& frames, const testing::Matcher<Names>& notices) {
  SCOPED_TRACE(frames.front());
  std::vector sequences{sequence_of_folder(reversed(frames))};
  for (const std::string& member : {frames.front(), frames.back()}) {
    sequences.push_back(sequence_by_member(reversed(frames), member));
  }
  for (const SequenceNames& sequence : sequences) {
    EXPECT_EQ(sequence.names, frames);
    EXPECT_THAT(sequence.notices, notices);
  }
}

TEST(SequenceNames, CountersTimestampsAndDatesOpenWholeWithNoNotice) {
  for (const char* frames : {
           "1305031102.175304.png 1305031102.943299.png 1305031103.011215.png",  // TUM RGB-D
           "1305031102.15.png 1305031102.2.png 1305031102.25.png 1305031103.0.png",
           "1600000000_000000000.png 1600000000_500000000.png 1600000001_000000000.png "
           "1600000001_500000000.png",
           "1403636579763555584.png 1403636579813555456.png 1403636579863555584.png",  // EuRoC
           "000001_10.png 000002_10.png 000003_10.png",                                // KITTI
           "aachen_000000_000019_leftImg8bit.png aachen_000001_000019_leftImg8bit.png",
           "f8.jp2 f9.jp2 f10.jp2 f11.jp2",
           "99999999999999999999999.png 100000000000000000000000.png 100000000000000000000007.png",
           "t0.png t1.PNG t2.Png",
           "a1.jpg a2.JPEG",
           "t9.000.png t9.500.png t10.000.png t10.500.png",
           "0.9.png 0.95.png 1.0.png 1.05.png 1.1.png",
           "scan.008 scan.009 scan.010",
           "2023-12-31_23-59-00.jpg 2023-12-31_23-59-30.jpg 2024-01-01_00-00-00.jpg "
           "2024-01-01_00-00-30.jpg",
           "IMG_20240131_080000.jpg IMG_20240131_200000.jpg IMG_20240201_080000.jpg "
           "IMG_20240201_200000.jpg",
           "2024-01-01T12:00:00.000Z.png 2024-01-01T12:00:00.500Z.png 2024-01-01T12:00:01.000Z.png "
           "2024-01-01T12:00:01.500Z.png",
           "12h00m00s.png 12h00m30s.png 12h01m00s.png 12h01m30s.png",
           "30.12.2023.jpg 31.12.2023.jpg 01.01.2024.jpg",
           "12-30-2023.jpg 12-31-2023.jpg 01-01-2024.jpg",
       }) {
    expect_whole(names_from(frames), IsEmpty());
  }
}

TEST(SequenceNames, SeveralNumbersThatMoveTogetherOpenWholeAndAreShown) {
  for (const auto& [frames, shown] :
       {std::pair("frankfurt_000000_000294_leftImg8bit.png frankfurt_000000_000576_leftImg8bit.png "
                  "frankfurt_000001_000538_leftImg8bit.png",
                  "frankfurt_[000000]_[000294]_leftImg8bit.png"),
        {"f9_1305031102175.png f10_1305031102211.png", "f[9]_[1305031102175].png"},
        {"001_exp100.png 002_exp200.png 003_exp100.png 004_exp200.png", "[001]_exp[100].png"}}) {
    expect_whole(names_from(frames), ElementsAre(HasSubstr(shown)));
  }
}

TEST(SequenceNames, OneCameraOrTakeIsChosenAndTheCountedFieldIsShown) {
  struct Case {
    const char* pattern;  ///< {0} counts frames, and {1} tells the sequences apart
    int frames;
    int sequences;
    const char* shown;
  };
  for (const auto& [pattern, frames, sequences, shown] :
       {Case{"frame_{0:06}_cam{1}.png", 6, 2, "frame_[000000]_cam"},
        Case{"frame_{0}_cam{1}.png", 2, 4, "frame_[0]_cam"},
        Case{"{0:06}_1{1}.png", 6, 2, "[000000]_1"}, Case{"{0:06}_{1:02}.png", 12, 16, "[000000]_"},
        Case{"image_{1}_{0:04}.png", 3, 2, "_[0000].png"},
        Case{"aachen_{1:06}_{0:06}_leftImg8bit.png", 30, 40, "_[000000]_left"},
        Case{"shot_0{1}0.100{0}.exr", 5, 2, ".[1000].exr"},
        Case{"20240101_12000{0}_{1}.png", 5, 2, "[20240101_120000]_"},
        Case{"cam{1}_13050311021{0}{1}.png", 4, 2, "_[130503110210"},
        Case{"day{1}_{1}0{0}.png", 4, 2, "0].png"}}) {
    SCOPED_TRACE(pattern);
    const Names all = reversed(grid_of(pattern, {0, frames - 1}, {0, sequences - 1}));
    const Names first = grid_of(pattern, {0, frames - 1}, {0, 0});
    const Names second = grid_of(pattern, {0, frames - 1}, {1, 1});
    const SequenceNames by_member = sequence_by_member(all, second[1]);
    EXPECT_EQ(by_member.names, second);
    EXPECT_THAT(by_member.notices, ElementsAre(HasSubstr(shown)));
    EXPECT_EQ(sequence_of_folder(all).names, first);
    EXPECT_THAT(sequence_of_folder(all).notices, ElementsAre(HasSubstr(shown)));
  }
}

TEST(SequenceNames, AFolderSaysWhatItLeavesOut) {
  const auto expect = [](const char* images, const char* frames, const char* notice) {
    const SequenceNames sequence = sequence_of_folder(names_from(images));
    EXPECT_EQ(sequence.names, names_from(frames));
    EXPECT_THAT(fmt::format("{}", fmt::join(sequence.notices, "; ")), HasSubstr(notice));
  };
  expect("2.png preview.png 1.png", "1.png 2.png", "preview.png is left out");
  expect("1.depth.png 1.color.png 2.color.png 2.depth.png", "1.color.png 2.color.png",
         "2 images, such as 1.depth.png, are left out");
  expect("pear.png Fig10.png fig9.png apple.png logo.gif", "apple.png fig9.png Fig10.png pear.png",
         "sorted by name; logo.gif is left out");
  expect("1.png 2.png 4.png", "1.png 2.png 4.png", "missing, first after 2.png");
}

TEST(SequenceNames, AMemberIgnoresCopiesAndSaysIfItIsAlone) {
  const Names files = names_from("1.jpg 1.JPG 2.jpg 2.JPG 3.txt ._1.jpg b7f3.jpg");
  EXPECT_EQ(sequence_by_member(files, "2.JPG").names, names_from("1.JPG 2.JPG"));
  EXPECT_THAT(sequence_by_member(files, "b7f3.jpg").notices,
              ElementsAre(HasSubstr("open its folder")));
}

TEST(SequenceNames, APatternTakesExactlyWhatFits) {
  const Names files =
      names_from("b10_0.png b9_1.png b9_0.png .b1_0.png a.txt b100000000000000000000_0.png");
  EXPECT_EQ(sequence_by_pattern(files, "b%d_0.png").names,
            names_from("b9_0.png b10_0.png b100000000000000000000_0.png"));
  EXPECT_EQ(sequence_by_pattern(files, "*.png").names,
            names_from("b9_0.png b9_1.png b10_0.png b100000000000000000000_0.png"));
}

}  // namespace
}  // namespace blitlens::test
