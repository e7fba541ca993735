// Tests folders of images, and sequences named as in data sets, in the commands and the library.
#include "blitlens/video.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Makes a folder that holds the counting clip's first frames under `names`, and the other files
/// that a data set typically has.
std::filesystem::path make_image_folder(const std::string& folder,
                                        const std::vector<std::string>& names) {
  make_clip("counted%d.png", "-i " + quoted(counting_clip()) + " -frames:v 6 -start_number 0");
  for (int number = 0; const std::string& name : names) {
    write_file(fmt::format("{}/{}", folder, name),
               read_file(scratch_folder() / fmt::format("counted{}.png", number++)));
    for (const std::string& other : {"._" + name, name + ".json", "thumbnails/" + name}) {
      write_file(fmt::format("{}/{}", folder, other), "not a frame");
    }
  }
  write_file(folder + "/times.txt", "0");
  return scratch_folder() / folder;
}

std::vector<int> numbers_read_from(const std::filesystem::path& path) {
  VideoReader<cv::Mat> reader(path);
  std::vector<int> numbers;
  while (const auto frame = reader.read()) {
    numbers.push_back(frame_number_from_level(frame->picture.at<cv::Vec4b>(0, 0)[0]));
  }
  return numbers;
}

TEST(ImageFolder, OpensInEveryCommandAndTheLibrary) {
  const auto folder = make_image_folder(
      "tum", {"1305031102.175304.png", "1305031102.943299.PNG", "1305031103.011215.png"});
  EXPECT_THAT(numbers_read_from(folder), ElementsAre(0, 1, 2));
  for (const std::string input : {"tum/", "tum/1305031103.011215.png --sequence", "'tum/*'"}) {
    const Outcome outcome = blitlens("info --json " + input);
    EXPECT_THAT(outcome.out, HasSubstr("\"frames\": 3,")) << input;
    EXPECT_EQ(outcome.err, "");
  }
  EXPECT_EQ(blitlens("export tum --strategy cpu-upload --codec ffv1 -o tum.mkv").err, "");
  EXPECT_THAT(numbers_read_from(scratch_folder() / "tum.mkv"), ElementsAre(0, 1, 2));
  const std::string snapshot = "snapshot tum --strategy cpu-upload --frame 2 -o ";
  EXPECT_EQ(blitlens(snapshot + "tum-last.png").err, "");
  EXPECT_THAT(numbers_read_from(scratch_folder() / "tum-last.png"), ElementsAre(2));
  expect_failure(blitlens(snapshot + "tum/1305031102.175304.png"), 2, "its own input");
}

TEST(ImageFolder, AStereoDataSetOpensOneCameraAndSaysSo) {
  const auto folder = make_image_folder(
      "stereo", {"frame_000001_cam0.png", "frame_000001_cam1.png", "frame_000002_cam0.png",
                 "frame_000002_cam1.png", "frame_000003_cam0.png", "frame_000003_cam1.png"});
  EXPECT_THAT(numbers_read_from(folder), ElementsAre(0, 2, 4));
  const Outcome outcome = blitlens("info --json --sequence stereo/frame_000002_cam1.png");
  EXPECT_THAT(outcome.out, HasSubstr("\"frames\": 3,"));
  EXPECT_THAT(outcome.err, HasSubstr("frame_[000001]_cam1.png; that leaves out 3 of 6 images"));
}

TEST(ImageFolder, IsRefusedIfVideosOutnumberTheImagesAndElseNamesThem) {
  make_image_folder("mixed", {"1.png"});
  write_file("mixed/clip9.mp4", "");
  EXPECT_THAT(blitlens("info mixed").err, HasSubstr("leaves out 1 video (clip9.mp4)"));
  write_file("mixed/clip10.mp4", "");
  expect_failure(blitlens("export mixed -o mixed.mp4"), 1,
                 "a folder with 2 videos (clip9.mp4, clip10.mp4) and 1 image,");
  const Outcome insisted = blitlens("info mixed --sequence");
  EXPECT_EQ(insisted.status, 0);
  EXPECT_THAT(insisted.err, HasSubstr("leaves out 2 videos"));
}

TEST(ImageFolder, KeepsItsFramesOnceOpenedAndPointsToImagesBelowIt) {
  Input input(make_image_folder("euroc/data", {"1.png", "2.png"}) / "1.png");
  input.is_sequence = true;
  EXPECT_EQ(FrameReader(input, {}).info().estimated_frames, 2);
  run("mv euroc/data/1.png euroc/data/3.png");
  EXPECT_TRUE(files_of(input).contains(input.path.parent_path() / "2.png"));
  expect_failure(blitlens("info euroc"), 1, "no images of its own; there are some in euroc/data");
}

}  // namespace
}  // namespace blitlens::test
