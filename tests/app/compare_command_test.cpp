#include <nlohmann/json.hpp>

#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

using testing::HasSubstr;

/// Makes 20 frames as master.yuv, and the last 17 as cut.mp4 at 30 frames a second.
void make_compared_files() {
  make_clip("cut.mp4",
            test_source(64, 48, 20) +
                "-pix_fmt yuv420p master.yuv -vf trim=start_frame=3,setpts=N/30/TB -r 30");
}

Outcome run_compare(const std::string& arguments) {
  make_compared_files();
  return blitlens("compare " + arguments, fmt::format("{} {}", no_display, no_gpu_api));
}

TEST(CompareCommand, PrintsJsonAndWritesCsvWithoutADisplay) {
  const Outcome outcome = run_compare("master.yuv cut.mp4 --raw-size 64x48 --json --csv out.csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["frames"], 17);
  EXPECT_EQ(report["offset"], -3);
  EXPECT_EQ(report["offset_basis"], "found");
  EXPECT_EQ(report["a"]["unpaired"].dump(), R"([{"first":0,"last":2}])");
  for (const char* plane : {"y", "u", "v", "average"}) {
    EXPECT_NEAR(report["psnr"][plane], 35, 10) << plane;
    EXPECT_NEAR(report["ssim"][plane], 0.95, 0.05) << plane;
  }
  const auto& frames = report["per_frame"];
  ASSERT_EQ(frames.size(), 17);
  EXPECT_EQ(frames[0]["frame"], 3);
  EXPECT_EQ(frames[16]["frame_b"], 16);
  const auto psnr_of_row = [](const nlohmann::json& row) { return row["psnr"].get<double>(); };
  EXPECT_EQ(report["worst_frame"], std::ranges::min(frames, {}, psnr_of_row)["frame"]);

  const std::string csv = read_file(scratch_folder() / "out.csv");
  EXPECT_THAT(csv, testing::StartsWith(fmt::format(
                       "schema,frame,psnr,ssim,frame_b,psnr_y,psnr_u,psnr_v,ssim_y,ssim_u,ssim_v,"
                       "type_a,bytes_a,damaged_a,type_b,bytes_b,damaged_b\n1,3,{},{},0,",
                       frames[0]["psnr"].dump(), frames[0]["ssim"].dump())));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 18);
}

TEST(CompareCommand, IdenticalFramesHaveNoPsnr) {
  const auto report = nlohmann::json::parse(run_compare("cut.mp4 cut.mp4 --json").out);
  EXPECT_EQ(report["psnr"].dump(), R"({"average":null,"u":null,"v":null,"y":null})");
  EXPECT_EQ(report["ssim"]["average"], 1);
  EXPECT_TRUE(report["per_frame"][5]["psnr"].is_null());
}

TEST(CompareCommand, TheSummarySaysWhatWasConvertedAndLeftOut) {
  make_compared_files();
  run("mkdir -p shots && ffmpeg -v error -i cut.mp4 -s 32x24 -frames:v 9 shots/%02d.png");
  const Outcome outcome = run_compare("cut.mp4 shots/01.png --sequence --offset -2 --workers 0+2");
  EXPECT_EQ(outcome.err, "");
  for (const char* text :
       {"no partner for frames 0 to 1 and 11 to 16", "pairs      9", "offset     -2\n",
        "B is scaled from 32x24 to 64x48", "to RGB 8-bit", "worst      frame"}) {
    EXPECT_THAT(outcome.out, HasSubstr(text));
  }
}

TEST(CompareCommand, RefusesWithTheCause) {
  expect_failure(run_compare("cut.mp4 cut.mp4 --decoder nvdec --workers 1+1"), 2, "--workers");
  expect_failure(run_compare("cut.mp4 cut.mp4 --offset 1.5"), 2, "--offset takes auto or a number");
  expect_failure(run_compare("cut.mp4 absent.mp4"), 1, "absent.mp4");
  run("mkfifo feed.fifo");
  expect_failure(run_compare("cut.mp4 feed.fifo"), 1, "feed.fifo: is a pipe or a live input");
  expect_failure(run_compare("cut.mp4 cut.mp4 --decoder nvdec"), 1, "NVDEC is unavailable");
  expect_failure(run_compare("cut.mp4 cut.mp4 --strategy cuda-pinned"), 1, "is unavailable");

  const std::string before = read_file(scratch_folder() / "cut.mp4");
  run("ln -sf cut.mp4 link.csv");
  expect_failure(run_compare("master.yuv cut.mp4 --raw-size 64x48 --csv link.csv"), 2,
                 "would overwrite its own input");
  EXPECT_EQ(read_file(scratch_folder() / "cut.mp4"), before);
}

}  // namespace
}  // namespace blitlens::test
