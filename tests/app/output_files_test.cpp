// Checks that an output file is either complete or absent, and never replaces an unrelated file.
#include "tests/support/clips.hpp"
#include "tests/support/program.hpp"

namespace blitlens::test {
namespace {

/// A noisy image, whose PNG is larger than the smallest file size limit that a shell can set.
std::string noisy_still() {
  return quoted(make_clip("noisy.png", test_source(64, 48, 1) + " -vf noise=alls=50"));
}

std::string quick_race(const std::string& arguments) {
  return fmt::format("race {} --strategy cpu-upload --frames 3 {}", noisy_still(), arguments);
}

TEST(OutputFiles, AFullDiskIsNamedAndTheOldFileSurvives) {
  // A really full disk needs a mount. Where users cannot mount, a file size limit is used instead.
  const bool can_mount = run("mkdir -p full && unshare -rm mount -t tmpfs none full").status == 0;
  const std::string old = R"({"traceEvents":[]})";
  write_file("old-contents", old);
  for (const auto& [name, arguments] :
       {std::pair("a.png",
                  "snapshot --strategy cpu-upload --frame 0 -o full/a.png " + noisy_still()),
        {"a.json", quick_race("--trace full/a.json")}}) {
    write_file("fill.sh",
               fmt::format("{1} && cp old-contents full/{0} && ({2} && exec {3} {4} >/dev/null)\n"
                           "echo $?; ls -A full; cat full/{0}; rm full/{0}",
                           name, can_mount ? "mount -t tmpfs -o size=4k none full" : "true",
                           can_mount ? "true" : "ulimit -f 1",
                           quoted(built_program_path("blitlens")), arguments));
    const Outcome outcome =
        run(fmt::format("{} {} sh fill.sh", no_display, can_mount ? "unshare -rm" : ""));
    EXPECT_EQ(outcome.out, fmt::format("1\n{}\n{}", name, old));
    EXPECT_THAT(outcome.err, testing::HasSubstr(fmt::format(
                                 "full/{}: cannot be written: {}", name,
                                 can_mount ? "No space left on device" : "File too large")));
  }
}

TEST(OutputFiles, AFullStandardOutputIsAFailureWithItsCause) {
  for (const std::string& arguments :
       {"info " + noisy_still(), "info --json " + noisy_still(), std::string("--help"),
        std::string("doctor --json"), quick_race("--json")}) {
    expect_failure(blitlens(arguments + " >/dev/full", no_gpu_api), 1,
                   "standard output: cannot be written: No space left on device");
  }
}

TEST(OutputFiles, NoneReplacesAnInputAnUnrelatedFileOrAPipe) {
  write_file("kept/k.cl", "// a kernel");
  write_file("kept/in-use.json",
             R"({"version": 1, "filters": [{"name": "kernel", "file": "k.cl", "on": false}]})");
  write_file("kept/other.json", R"({"name": "something else"})");
  write_file("kept/video.mp4", "another video");
  const std::string listing = "ls -lA --full-time kept";
  const std::string before =
      run("mkfifo kept/pipe.json kept/pipe.png; ln -s k.cl kept/k.png; ln -s in-use.json "
          "kept/preset.mkv; " +
          listing)
          .out;

  const std::string preset = " --preset kept/in-use.json ";
  expect_failure(blitlens("race --trace kept/video.mp4"), 2, "should end in .json");
  expect_failure(blitlens(quick_race("--trace kept/in-use.json") + preset), 2, "its own input");
  expect_failure(blitlens(quick_race("--trace kept/other.json")), 1, "is not a trace");
  expect_failure(blitlens(quick_race("--trace kept/pipe.json")), 1, "is a device or pipe");
  const std::string snapshot = "snapshot --frame 0 " + noisy_still() + preset;
  expect_failure(blitlens(snapshot + "-o kept/pipe.png"), 1, "is a device or pipe");
  expect_failure(blitlens(snapshot + "-o kept/k.png"), 2, "its own input");
  expect_failure(blitlens("export --force -o kept/preset.mkv " + noisy_still() + preset), 2,
                 "its own input");
  EXPECT_EQ(run(listing).out, before);
}

TEST(OutputFiles, ATraceReplacesAnEarlierTrace) {
  const auto trace = write_file("again.json", R"({"traceEvents":[]})");
  EXPECT_EQ(blitlens(quick_race("--trace again.json")).status, 0);
  EXPECT_THAT(read_file(trace), testing::HasSubstr("cpu-upload"));
}

TEST(OutputFiles, OnlyTheFilesOwnNameTakesTheFrameNumber) {
  run("mkdir 50%done");
  const std::string snapshot = "snapshot --strategy cpu-upload " + noisy_still();
  EXPECT_EQ(blitlens(snapshot + " --frame 0 -o 50%done/a.png").out, "50%done/a.png\n");
  EXPECT_EQ(blitlens(snapshot + " --frame 0 -o 50%done/%010d.png").status, 0);
  expect_failure(blitlens(snapshot + " --frame 0,1 -o 50%done/b.png"), 2, "needs %d");
  EXPECT_EQ(run("ls -A 50%done").out, "0000000000.png\na.png\n");
}

}  // namespace
}  // namespace blitlens::test
