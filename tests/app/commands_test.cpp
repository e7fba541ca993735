// Tests the subcommands by running the built program, as a script would.
#include <algorithm>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/clips.hpp"
#include "tests/support/gl_test.hpp"
#include "tests/support/program.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/requirements.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::HasSubstr;

/// The first frame of `file`, decoded by the ffmpeg program.
Image picture_in(const std::string& file, Size size) {
  const std::string raw =
      run("ffmpeg -v error -i " + file + " -frames:v 1 -pix_fmt rgba -f rawvideo -").out;
  Image image(size);
  if (raw.size() != image.bytes().size()) {
    throw Error("{} is not {}x{}", file, size.width, size.height);
  }
  std::ranges::copy(raw, image.view().plane.start);
  return image;
}

TEST(Doctor, ListsEveryStrategyAndFindsTheRequiredOnes) {
  const Outcome outcome = blitlens("doctor --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report.at("schema"), 1);
  EXPECT_NE(report.at("system").at("gl").at("renderer"), "");
  ASSERT_EQ(report.at("strategies").size(), strategies().size());
  for (const Json& entry : report.at("strategies")) {
    EXPECT_TRUE(entry.at("available") || !is_required(entry.at("id").get<std::string>())) << entry;
  }
}

TEST(Doctor, GivesReasonAndFixWithNoDisplayAndNoGpu) {
  const Outcome outcome = blitlens("doctor --json", fmt::format("{} {}", no_display, no_gpu_api));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report.at("system").at("gl").at("interface"), "EGL");
  const auto renderer = report.at("system").at("gl").at("renderer").get<std::string>();
  EXPECT_EQ(report.at("auto"), gl::is_software(renderer) ? "cpu-pbo" : "gl-compute");
  for (const Json& entry : report.at("strategies")) {
    const auto id = entry.at("id").get<std::string>();
    const bool needs_only_gl = id.starts_with("cpu-") || id == "gl-compute";
    EXPECT_EQ(entry.at("available"), needs_only_gl) << entry;
    EXPECT_EQ(entry.value("reason", "").empty(), needs_only_gl) << entry;
    EXPECT_EQ(entry.value("fix", "").empty(), needs_only_gl) << entry;
  }
}

TEST(Doctor, AnswersForOneStrategyInItsExitStatus) {
  EXPECT_EQ(blitlens("doctor --strategy cpu-upload", no_gpu_api).status, 0);
  const Outcome outcome = blitlens("doctor --strategy opencl-pbo", no_gpu_api);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("unavailable: no OpenCL device was found"));
}

TEST(Doctor, ListsDevicesAndUsesTheOneChosen) {
  skip_if_refused("opencl-pageable",
                  shared_pipeline().prober().refusal_of(*find_strategy("opencl-pageable")));
  if (IsSkipped()) {
    return;
  }
  const std::string two_devices = "env POCL_DEVICES='pthread basic'";
  const auto opencl_with = [&](const std::string& options) {
    return Json::parse(blitlens("doctor --json " + options, two_devices).out)
        .at("system")
        .at("opencl");
  };
  const Json devices = opencl_with("").at("devices");
  EXPECT_EQ(devices.at(0).at("in_use"), true);
  const Json chosen = opencl_with("--device " + devices.back().at("id").get<std::string>());
  EXPECT_EQ(chosen.at("devices").back().at("in_use"), true);
  EXPECT_THAT(devices.back().at("name"), testing::StartsWith(chosen.at("device")));

  expect_failure(blitlens("race --device opencl:99"), 1,
                 "there is no device opencl:99; the last is");
  expect_failure(blitlens("race --device cuda:0", no_gpu_api), 1, "Fix: ");
  expect_failure(blitlens("doctor --device gpu"), 2, "cuda:N or opencl:N");
}

TEST(Info, GivesTheDecodedCountAndTheUprightSize) {
  const fs::path clip = rotated_clip(
      "cut \"and\" turned.mp4",
      make_clip("cut-at-half.mp4", "-ss 0.5 -i " + quoted(open_gop_clip()) + " -c copy"), 90);
  const Json info = Json::parse(blitlens("info --json " + quoted(clip), no_display).out);
  EXPECT_EQ(info.at("schema"), 1);
  EXPECT_EQ(info.at("frames"), 87);
  EXPECT_EQ(info.at("width"), 240);
  EXPECT_EQ(info.at("height"), 320);
  EXPECT_EQ(info.at("file"), clip.string());
  EXPECT_THAT(blitlens("info " + quoted(clip)).out, HasSubstr("frames     87\n"));
}

TEST(Snapshot, VisitsFramesInTheOrderGivenWithOrWithoutADisplay) {
  for (const std::string environment : {"", no_display, "env DISPLAY=:9876 WAYLAND_DISPLAY=gone"}) {
    run("rm -f f*.png");
    const Outcome outcome = blitlens(
        "snapshot " + quoted(counting_clip()) + " --frame 99,0,041,40 -o f%d.png", environment);
    ASSERT_EQ(outcome.out, "f99.png\nf0.png\nf41.png\nf40.png\n") << outcome.err;
    for (const int n : {99, 0, 41, 40}) {
      EXPECT_EQ(
          frame_number_from_level(picture_in(fmt::format("f{}.png", n), {320, 240}).at(9, 9)[0]),
          n);
    }
  }
}

TEST(Snapshot, AppliesFiltersInOrder) {
  const std::string clip = quoted(make_clip("odd.png", test_source(161, 121, 1)));
  const Outcome outcome = blitlens("snapshot --filter sobel:gain=0.5 --filter invert " + clip +
                                   " --frame 0 -o out.png");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(is_within(1, picture_in("out.png", {161, 121}),
                        reference::invert(reference::sobel(picture_in(clip, {161, 121}), 0.5))));
}

TEST(Snapshot, IsUprightAsFfmpegShowsIt) {
  const fs::path stored = make_clip("rgb.mov", test_source(64, 48, 1) + "-c:v png");
  for (const int angle : {0, 90, 180, 270}) {
    const std::string clip =
        quoted(rotated_clip(fmt::format("turned-{}.mov", angle), stored, angle));
    ASSERT_EQ(blitlens("snapshot " + clip + " --frame 0 -o out.png").status, 0);
    const Size size = angle % 180 == 0 ? Size{64, 48} : Size{48, 64};
    EXPECT_TRUE(is_within(0, picture_in("out.png", size), picture_in(clip, size))) << angle;
  }
}

TEST(Snapshot, FailsWithTheCauseAndWritesNothing) {
  const std::string snapshot = "snapshot " + quoted(counting_clip()) + " -o never%d.png ";
  expect_failure(blitlens(snapshot + "--frame 4.5"), 1, "there is no frame at 0:04.500");
  expect_failure(blitlens(snapshot + "--frame 0,100"), 1, "there is no frame 100; the last is 99");
  expect_failure(blitlens(snapshot + "--frame 0 --strategy cuda-pbo", no_gpu_api), 1,
                 "cuda-pbo is unavailable: ");
  expect_failure(blitlens(snapshot + "--frame 0 --decoder nvdec", no_gpu_api), 1,
                 "NVDEC is unavailable: ");
  expect_failure(blitlens(snapshot + "--frame 0 --gl display", no_display), 1,
                 "there is no display");
  EXPECT_FALSE(fs::exists(scratch_folder() / "never0.png"));
  expect_failure(
      blitlens("snapshot " + quoted(counting_clip()) + " --frame 0 -o no/such/folder.png"), 1,
      "no/such/folder.png: cannot be written");
}

TEST(CommandLine, ABadFileIsOneLineAndStatus1) {
  run("touch nothing.mkv");
  expect_failure(blitlens("info absent.mkv"), 1, "absent.mkv: no such file");
  expect_failure(blitlens("snapshot nothing.mkv --frame 0 -o x.png"), 1,
                 "nothing.mkv: the file is empty");
  expect_failure(blitlens("", no_display), 1, "there is no display");
}

TEST(CommandLine, WrongUsageIsOneLineAndStatus2) {
  const std::string clip = quoted(counting_clip());
  expect_failure(blitlens("--no-such-option"), 2, "--no-such-option");
  expect_failure(blitlens("info"), 2, "FILE");
  expect_failure(blitlens("doctor --strategy fast"), 2, "there is no strategy 'fast'");
  expect_failure(blitlens("doctor --gl vulkan"), 2, "vulkan");
  expect_failure(blitlens("--filter gaussian:size=4"), 2, "an odd number from 3 to 63");
  expect_failure(blitlens("snapshot " + clip + " --frame 1.5x -o x.png"), 2, "not '1.5x'");
  expect_failure(blitlens("snapshot " + clip + " --frame 1,2 -o x.png"), 2, "%d");
  expect_failure(blitlens("snapshot " + clip + " --frame 1 -o " + clip), 2, "its own input");
  expect_failure(blitlens("snapshot " + clip + " --frame 1 -o x.bmp"), 2,
                 "should end in .png or .jpg");
  expect_failure(blitlens("snapshot " + clip + " --frame 1 -o x.png --quality 9"), 2,
                 "only for JPEG");
  expect_failure(blitlens("snapshot " + clip + " --frame 1 -o x.png --crop 4x4"), 2, "WxH+X+Y");
  expect_failure(blitlens("exprot " + clip + " -o x.mp4"), 2, "did you mean 'export'");
}

TEST(CommandLine, HelpListsStrategiesAndFilters) {
  const Outcome outcome = blitlens("--help");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("opencl-texture"));
  EXPECT_THAT(outcome.out, HasSubstr("an odd number from 3 to 63"));
}

}  // namespace
}  // namespace blitlens::test
