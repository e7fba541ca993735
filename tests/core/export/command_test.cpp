#include "tests/core/export/reading_back.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

/// Each test has an empty folder, in which the program runs.
class ExportCommand : public testing::Test {
 protected:
  void SetUp() override { create_directory(folder_); }

  Outcome here(const std::string& command) const {
    return run(fmt::format("cd {} && {}", quoted(folder_), command));
  }

  static std::string program() {
    return fmt::format("{} {} {}", no_display, no_gpu_api, quoted(built_program_path("blitlens")));
  }

  Outcome export_small(const std::string& arguments) const {
    return here(fmt::format("{} export {} {}", program(), quoted(small_clip()), arguments));
  }

  std::filesystem::path file(const std::string& name) const { return folder_ / name; }
  std::vector<std::string> listing() const { return names_in_folder(folder_); }

 private:
  std::filesystem::path folder_ = fresh("command");
};

TEST_F(ExportCommand, TwoFramesOfHevcDoNotDependOnWhatIsInMemory) {
  for (const int filler : {1, 200}) {
    const Outcome outcome =
        here(fmt::format("MALLOC_PERTURB_={} {} export {} -o out.mp4 --codec libx265 --to 1 "
                         "--force --strategy cpu-upload",
                         filler, program(), quoted(small_clip())));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(packet_times(file("out.mp4")), testing::ElementsAre(0, 0.04));
  }
}

TEST_F(ExportCommand, NeedsNoGlAndSaysWhatRan) {
  const Outcome outcome = here(fmt::format(
      "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent {} export {} -o out.mp4 --codec hevc --size "
      "41x31 --fps 50 --bitrate 0.5M --gop 4 --from 2 --to 5 --filter sobel",
      program(), quoted(small_clip())));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              testing::MatchesRegex("out.mp4: 8 frames of 42x32 in .*\nDecoder: software: "
                                    ".*\nBackend: CPU\nEncoder: libx265, in software: .*\n"));
  EXPECT_EQ(
      outcome.err,
      "blitlens: out.mp4: 41x31 is padded to 42x32 by repeating the edge, as HEVC requires\n");
  EXPECT_THAT(listing(), testing::ElementsAre("out.mp4"));
}

TEST_F(ExportCommand, TakesTimesACropAndNoAudio) {
  const auto clip =
      make_clip("export-sine.mp4", test_source(32, 32, 12) + "-f lavfi -i sine=d=0.5");
  const Outcome outcome = here(
      fmt::format("{} export {} -o out.mp4 --from 0:00.12 --to 400ms --crop 16x8+2+2 --no-audio",
                  program(), quoted(clip)));
  EXPECT_THAT(outcome.out, testing::StartsWith("out.mp4: 7 frames of 16x8")) << outcome.err;
  EXPECT_THAT(probe(file("out.mp4"), "stream=index", "a"), testing::IsEmpty());
}

TEST_F(ExportCommand, Ffv1AndPngEqualSnapshot) {
  const std::string options = " --filter sharpen --matrix bt601 --strategy cpu-upload";
  ASSERT_EQ(export_small("-o out.mkv --codec ffv1 --pixel-format rgb24" + options).status, 0);
  ASSERT_EQ(export_small("-o out.png --from 11" + options).status, 0);
  ASSERT_EQ(blitlens(fmt::format("snapshot {} --frame 11 -o {}{}", quoted(small_clip()),
                                 quoted(file("shot.png")), options))
                .status,
            0);
  const Image shot = as_seen(frames_of(file("shot.png")).at(0));
  EXPECT_TRUE(as_seen(frames_of(file("out.mkv")).at(11)) == shot);
  EXPECT_TRUE(as_seen(frames_of(file("out.png")).at(0)) == shot);
}

TEST_F(ExportCommand, WrongUsageIsOneLineAndStatus2) {
  for (const auto& [arguments, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"-o out.wmv", "out.wmv: the name should end in .mp4"},
           {"-o out.mp4 --codec h246", "did you mean 'h264'"},
           {"-o out.mp4 --codec ffv1", "should end in .mkv, .nut or .avi"},
           {"-o out.mp4 --qp 20 --bitrate 1M", "not both"},
           {"-o out.mp4 --qp 52", "from 0 to 51"},
           {"-o out.mp4 --bitrate fast", "--bitrate takes"},
           {"-o out.mp4 --size 0x4", "--size takes"},
           {"-o out.mp4 --from 5 --to 4", "before it starts"},
           {"-o out.mp4 --pixel-format yuv42op", "did you mean 'yuv420p'"},
           {"-o out.png --pixel-format yuv420p", "PNG cannot hold yuv420p; it holds rgb24"},
           {"-o out.mp4 --display-range 9:1", "MIN below MAX"},
           {"-o out.mp4 --exposure bright", "--exposure takes stops"},
           {"-o out.mp4 --from soon", "or a time such as 1:23.5 or 90s, not 'soon'"},
           {"-o out.mp4 --from 0.3s --to 0.1s", "ends at 0:00.100, before it starts"},
           {"-o out.mp4 --crop 0x4+0+0", "--crop must be"},
           {"-o out.webm --qp 64", "from 0 to 63"},
           {"-o out.webm --quality 50", "only JPEG"},
           {"-o out.gif --bitrate 1M", "GIF takes no bitrate"},
           {"-o out.avi --qp 1", "lossless"},
           {"-o out.png", "needs %d"}}) {
    expect_failure(export_small(arguments), 2, cause);
  }
  EXPECT_THAT(listing(), testing::IsEmpty());
}

TEST_F(ExportCommand, WhatIsMissingFailsWithTheReason) {
  expect_failure(export_small("-o out.mp4 --strategy cuda-texture"), 1,
                 "the CUDA backend is unavailable");
  expect_failure(export_small("-o out.mp4 --decoder nvdec"), 1, "NVDEC is unavailable");
  expect_failure(export_small("-o out.mp4 --codec h264_nvenc"), 1, "out.mp4: NVENC");
  expect_failure(export_small("-o out.mp4 --from 12"), 1, "no frame 12; the last is 11");
  expect_failure(export_small("-o out.mp4 --from 1s"), 1, "the video ends at 0:00.480");
  expect_failure(export_small("-o out.mp4 --crop 8x8+64+0"), 1, "is outside the 64x48 picture");
  expect_failure(export_small("-o out.mp4 --crop 8x8+60+0"), 1, "4x8+60+0 would fit");
  expect_failure(export_small("-o nowhere/out.mp4"), 1, "nowhere/out.mp4: cannot be written");
  expect_failure(here(program() + " export absent.mp4 -o out.mp4"), 1, "absent.mp4: no such file");
  EXPECT_THAT(listing(), testing::IsEmpty());
}

TEST_F(ExportCommand, ReplacesOnlyWithForceAndKeepsLinksAndPermissions) {
  here(
      "printf old > out.mp4 && chmod 600 out.mp4 && ln -s out.mp4 link.mp4 && printf old > 7.png "
      "&& mkdir folder.mp4");
  expect_failure(export_small("-o out.mp4"), 1, "out.mp4: exists already; --force");
  expect_failure(export_small("-o %d.png"), 1, "7.png: exists already");
  expect_failure(export_small("-o folder.mp4 --force"), 1, "is a folder");
  EXPECT_EQ(read_file(file("out.mp4")) + read_file(file("7.png")), "oldold");
  EXPECT_EQ(listing().size(), 4);

  EXPECT_EQ(export_small("-o link.mp4 --force").status, 0);
  EXPECT_EQ(frames_of(file("out.mp4")).size(), 12);
  EXPECT_EQ(here("stat -c %a out.mp4").out, "600\n");
  EXPECT_THAT(export_small("-o %d.png --from 6 --to 6").err,
              testing::HasSubstr("7.png was there before"));
}

TEST_F(ExportCommand, NeverOverwritesItsInput) {
  here(
      fmt::format("cp {} in.mp4 && ln -s in.mp4 soft.mp4 && ln in.mp4 hard.mp4 && ffmpeg -i in.mp4 "
                  "-frames:v 3 %d.png",
                  quoted(small_clip())));
  const std::string before = here("ls -A; cat * | cksum").out;
  for (const char* arguments : {"in.mp4 -o ./in.mp4", "in.mp4 -o soft.mp4", "soft.mp4 -o hard.mp4",
                                "%d.png -o %d.png", "1.png --sequence --to 0 -o 3.png"}) {
    expect_failure(here(fmt::format("{} export {} --force", program(), arguments)), 2,
                   "its own input");
  }
  EXPECT_EQ(here("ls -A; cat * | cksum").out, before);
}

TEST_F(ExportCommand, AFullDiskOrASignalLeavesOnlyWhatWasThere) {
  here("printf old > 0.mkv && printf old > 0.png");
  const std::string clip = quoted(open_gop_clip());
  for (const char* output : {"0.mkv", "%d.png"}) {
    const std::string command = fmt::format("{} export {} --force -o {}", program(), clip, output);
    expect_failure(here("ulimit -f 4 && " + command), 1, "cannot be written: File too large");
    for (const char* signal : {"INT", "TERM"}) {
      // At this rate it would take minutes.
      expect_failure(here(fmt::format("{{ {} --fps 10000 & }}; until [ -e .blitlens-*/0.part ] || "
                                      "! kill -0 $!; do sleep 0.01; done; kill -{} $!; wait $!",
                                      command, signal)),
                     1, "interrupted");
    }
  }
  EXPECT_THAT(listing(), testing::ElementsAre("0.mkv", "0.png"));
  EXPECT_EQ(read_file(file("0.mkv")) + read_file(file("0.png")), "oldold");
}

TEST_F(ExportCommand, RefusesAnOverrideThatMeansNothingAsInfoDoes) {
  const std::string image = quoted(make_clip("export-rgb.png", test_source(8, 8, 1)));
  for (const char* command : {"export -o out.mp4", "info"}) {
    expect_failure(here(fmt::format("{} {} {} --matrix bt709", program(), command, image)), 1,
                   "has no matrix");
  }
}

}  // namespace
}  // namespace blitlens::test
