// Tests the command-line options for streams, image sequences, raw frames and colour overrides.
#include <fstream>
#include <sstream>

#include <QImage>
#include <nlohmann/json.hpp>

#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

nlohmann::json info_on(const std::string& arguments) {
  const Outcome outcome = blitlens("info --json " + arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

TEST(InputOptions, OpenSequencesAndRawFrames) {
  make_clip("shot%02d.png", test_source(32, 24, 4));
  EXPECT_EQ(info_on("shot02.png")["frames"], 1);
  EXPECT_EQ(info_on("shot02.png --sequence")["frames"], 4);
  EXPECT_EQ(info_on("shot%02d.png --rate 2")["duration_s"], 2.0);

  make_clip("five.yuv", test_source(32, 24, 5) + "-pix_fmt yuv422p10le");
  const auto raw = info_on("five.yuv --raw-format yuv422p10le --raw-size 32x24 --rate 30000/1001");
  EXPECT_EQ(raw["frames"], 5);
  EXPECT_EQ(raw["pixel_format"], "yuv422p10le");
  EXPECT_EQ(raw["frame_rate"], nlohmann::json({30000, 1001}));
  EXPECT_THAT(blitlens("info five.yuv --raw-size 32x24").err, testing::HasSubstr("bytes are left"));
  expect_failure(blitlens("info five.yuv"), 1, "five.yuv: has no header");
}

TEST(InputOptions, ASnapshotNeverOverwritesAnInputImage) {
  make_clip("own%d.png", test_source(32, 24, 3));
  for (const std::string input : {"own%d.png", "own1.png --sequence"}) {
    expect_failure(blitlens("snapshot " + input + " --frame 0 -o own3.png"), 2, "its own input");
  }
}

TEST(InputOptions, ErrorsSayWhatIsAccepted) {
  for (const auto& [option, cause] :
       {std::pair("--raw-size 32", "WIDTHxHEIGHT"),
        {"--raw-size 99999x99999", "beyond the limit"},
        {"--raw-format nv12", "requires --raw-size"},
        {"--raw-size 2x2 --raw-format i421", "no pixel format 'i421'"},
        {"--rate 0", "--rate takes"},
        {"--stream first", "--stream takes"},
        {"--matrix 708", "bt709"}}) {
    expect_failure(blitlens(std::string("info a.yuv ") + option), 2, cause);
  }
}

TEST(InputOptions, ChooseAStreamAndCountThemAll) {
  make_clip("two.mkv", test_source(64, 48, 2) + test_source(96, 64, 3) + "-map 0 -map 1");
  const auto second = info_on("two.mkv --stream 1");
  EXPECT_EQ(second["width"], 96);
  EXPECT_EQ(second["stream"], 1);
  EXPECT_EQ(second["streams"][0]["frames"], 2);
  EXPECT_EQ(second["streams"][1]["frames"], 3);
}

TEST(InputOptions, OverrideTheColours) {
  const std::string snapshot = "snapshot " + quoted(counting_clip()) + " --frame 0 -o colour.png ";
  const auto level_with = [&](const std::string& option) {
    EXPECT_EQ(blitlens(snapshot + option).status, 0);
    return QImage((scratch_folder() / "colour.png").c_str()).pixelColor(0, 0).red();
  };
  EXPECT_EQ(level_with(""), 16);
  EXPECT_EQ(level_with("--range full"), 30);
  EXPECT_EQ(info_on(quoted(pq_clip()))["peak_nits"], 600);
  EXPECT_EQ(info_on(quoted(pq_clip()) + " --matrix fcc")["matrix"], "fcc");
  make_clip("rgb.png", test_source(32, 24, 1));
  expect_failure(blitlens("snapshot rgb.png --frame 0 -o out.png --matrix bt709"), 1,
                 "has no matrix");
}

TEST(Info, GivesTheListedFrameCountsOfExternalMedia) {
  const std::vector<std::filesystem::path> files = external_media();
  std::ifstream list(files.empty() ? "" : files[0].parent_path() / "SOURCES.tsv");
  if (!list) {
    GTEST_SKIP() << "BLITLENS_TEST_MEDIA names no folder with a SOURCES.tsv";
  }
  int checked = 0;
  std::string row;
  for (std::getline(list, row); std::getline(list, row); ++checked) {
    std::string name;
    std::string frames;
    std::istringstream(row) >> name >> frames;
    const std::string file = quoted(files[0].parent_path() / name);
    if (frames == "-") {
      expect_failure(blitlens("info " + file), 1, "has no video stream");
      continue;
    }
    // SOURCES.tsv gives the frame count of the first video stream, which may not be the default
    // stream.
    EXPECT_EQ(info_on(file)["streams"][0]["frames"], std::stoi(frames)) << name;
  }
  EXPECT_GT(checked, 0);
}

}  // namespace
}  // namespace blitlens::test
