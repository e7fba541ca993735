// Tests --deinterlace in export and snapshot.
#include <gmock/gmock.h>

#include "core/image/mat.hpp"
#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

std::vector<Frame> deinterlaced_by_ffmpeg(const std::filesystem::path& clip,
                                          const std::string& mode) {
  return frames_of(
      {make_clip(fmt::format("bwdif {} {}.mkv", mode, clip.stem().string()),
                 fmt::format("-i {} -vf bwdif=send_{} -c:v ffv1", quoted(clip), mode))});
}

/// The largest difference between two frames' samples, without the rows at each plane's edges.
int largest_inner_difference(const Frame& a, const Frame& b) {
  int largest = 0;
  for (int plane = 0; plane < a.format().pixel.plane_count(); ++plane) {
    const auto inside = [&](const Frame& frame) {
      const cv::Mat whole = as_mat(std::get<HostPicture>(frame.picture), plane);
      return whole.rowRange(6, whole.rows - 6);
    };
    largest = std::max(largest, largest_difference(inside(a), inside(b)).levels);
  }
  return largest;
}

TEST(ExportDeinterlaced, HasTheSamplesOfBwdifAndEachFieldsTime) {
  for (const auto& [format, order, mode] : {std::tuple("yuv420p", "tff", Deinterlace::field),
                                            {"yuv422p10le", "bff", Deinterlace::frame}}) {
    const auto clip = interlaced_clip(format, order);
    const Exported exported = export_to(
        "progressive.mkv", {.input = {clip}, .encoding = {.codec = "ffv1"}, .deinterlace = mode});
    EXPECT_EQ(exported.notices, "");
    EXPECT_THAT(probe(exported.path, "stream=pix_fmt,field_order"),
                testing::ElementsAre(fmt::format("{},progressive", format)));
    const std::vector<Frame> expected = deinterlaced_by_ffmpeg(clip, std::string(name(mode)));
    const std::vector<Frame> actual = frames_of({exported.path});
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
      EXPECT_LE(largest_inner_difference(actual[i], expected[i]), 1) << format << " " << i;
      EXPECT_EQ(actual[i].presentation.time, std::chrono::milliseconds(800) * i / actual.size())
          << format << " " << i;
    }
  }
}

TEST(ExportDeinterlaced, GivesThePictureOfASnapshot) {
  const auto clip = interlaced_clip("yuv420p", "tff");
  for (const char* command :
       {"export {} --deinterlace Field --from 3 --to 3 --force -o field%d.png",
        "snapshot {} --deinterlace frame --frame 3 -o snapshot3.png",
        "snapshot {} --frame 3 -o woven3.png"}) {
    const Outcome outcome = blitlens(fmt::format(fmt::runtime(command), quoted(clip)));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  const auto picture = [](const char* file) {
    return as_seen(frames_of({scratch_folder() / file}).at(0));
  };
  EXPECT_TRUE(is_within(1, picture("field6.png"), picture("snapshot3.png")));
  EXPECT_FALSE(is_within(20, picture("field7.png"), picture("snapshot3.png")));
  EXPECT_FALSE(is_within(20, picture("woven3.png"), picture("snapshot3.png")));
}

}  // namespace
}  // namespace blitlens::test
