#include "core/base/save_file.hpp"

#include <gmock/gmock.h>

#include "core/timing/trace.hpp"
#include "tests/support/file_size_limit.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {
namespace {

class SaveFile : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(run("rm -rf saving && mkdir saving").status, 0); }

  static std::filesystem::path file(const std::string& name) {
    return scratch_folder() / "saving" / name;
  }
  static std::string shell(const std::string& command) {
    const Outcome outcome = run("cd saving && " + command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
  /// Saves a file. Returns the error message, or an empty string on success.
  static std::string failure_to_save(const std::string& name, const FileKind& kind = png_file,
                                     const InputFiles& inputs = {},
                                     const std::string& contents = "new") {
    return refusal_from([&] { save_file(file(name), contents, kind, inputs); })
        .value_or(Refusal{})
        .reason;
  }
};

TEST_F(SaveFile, AFailedWriteNamesItsCauseAndLeavesOnlyWhatWasThere) {
  shell("printf old > old.png");
  // The 3-byte write fails only when its buffer is flushed.
  for (const std::size_t bytes : {3, 1 << 20}) {
    for (const std::string name : {"old.png", "new.png"}) {
      const std::string failure = [&] {
        const FileSizeLimit full_disk(2);
        return failure_to_save(name, png_file, {}, std::string(bytes, 'x'));
      }();
      EXPECT_EQ(failure, file(name).string() + ": cannot be written: File too large");
    }
  }
  EXPECT_EQ(shell("ls -A; cat old.png"), "old.png\nold");
}

TEST_F(SaveFile, KeepsPermissionsAndWritesThroughLinks) {
  shell(
      "mkdir far && printf old > far/a.png && chmod 640 far/a.png && ln -s a.png far/b.png && "
      "ln -s far/b.png c.png && ln -s far/later.png dangling.png && ln -s loop.png loop.png");
  EXPECT_EQ(failure_to_save("c.png") + failure_to_save("dangling.png"), "");
  EXPECT_EQ(shell("stat -c %a far/a.png; cat far/a.png far/later.png"), "640\nnewnew");
  EXPECT_EQ(shell("readlink c.png far/b.png dangling.png"), "far/b.png\na.png\nfar/later.png\n");
  EXPECT_THAT(failure_to_save("loop.png"), testing::HasSubstr("symbolic links"));
  EXPECT_EQ(shell("find . -name '.blitlens*'"), "");
}

TEST_F(SaveFile, ReplacesNoInputUnrelatedFileFolderPipeOrDevice) {
  const std::string listing = "ls -lA --full-time";
  const std::string before = shell(
      "printf input > in.png && ln in.png hard.png && ln -s in.png soft.png && printf all: > "
      "Makefile && ln -s Makefile disguised.png && mkdir folder.png && mkfifo pipe.png && "
      "ln -s pipe.png to-pipe.png && " +
      listing);
  InputFiles inputs;
  inputs.add(file("in.png"));
  for (const auto& [name, cause] : {std::pair("in.png", "its own input"),
                                    {"hard.png", "its own input"},
                                    {"folder.png/../soft.png", "its own input"},
                                    {"Makefile", "exists and is not a PNG image"},
                                    {"disguised.png", "exists and is not a PNG image"},
                                    {"photo.jpg", "should end in .png"},
                                    {"folder.png", "is a folder"},
                                    {"pipe.png", "is a device or pipe"},
                                    {"to-pipe.png", "is a device or pipe"}}) {
    EXPECT_THAT(failure_to_save(name, png_file, inputs), testing::HasSubstr(cause)) << name;
  }
  EXPECT_EQ(shell(listing), before);
}

TEST_F(SaveFile, ATraceReplacesOnlyATraceOrAnEmptyFile) {
  write_file("saving/earlier.JSON", Trace().to_json());
  write_file("saving/indented.json", "{\n  \"traceEvents\": []\n}");
  write_file("saving/empty.json", "");
  write_file("saving/preset.json", R"({"version": 1, "filters": []})");
  for (const char* name : {"earlier.JSON", "indented.json", "empty.json"}) {
    EXPECT_EQ(failure_to_save(name, trace_file), "");
    EXPECT_EQ(read_file(file(name)), "new");
  }
  EXPECT_THAT(failure_to_save("preset.json", trace_file), testing::HasSubstr("is not a trace"));
  EXPECT_THAT(failure_to_save("trace", trace_file), testing::HasSubstr("should end in .json"));
}

TEST_F(SaveFile, TwoNamesOfOneFileAreRefused) {
  shell("ln -s 0.png 1.png");
  PendingFiles files(file("0.png"), {.overwrite = true});
  files.add(file("0.png"), "first");
  EXPECT_THROW(files.add(file("1.png"), "second"), BadFile);
}

}  // namespace
}  // namespace blitlens::test
