#include "tests/support/shell.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <QTemporaryDir>
#include <fmt/format.h>
#include <sys/wait.h>

namespace blitlens::test {
namespace {

// Read before main, because the Khronos ICD loader truncates this variable in place as it parses
// it.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const std::string opencl_drivers = qgetenv("OCL_ICD_FILENAMES").toStdString();

}  // namespace

const std::filesystem::path& scratch_folder() {
  static const QTemporaryDir folder;
  static const std::filesystem::path path = folder.path().toStdString();
  return path;
}

std::string quoted(const std::filesystem::path& path) {
  std::string word = "'";
  for (const char c : path.string()) {
    word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  }
  return word + "'";
}

Outcome run(const std::string& command) {
  // The assignment reaches the command only if the variable is already exported.
  const std::string line =
      fmt::format("OCL_ICD_FILENAMES={}; cd {} && ({}) </dev/null >.out 2>.err",
                  test::quoted(opencl_drivers), quoted(scratch_folder()), command);
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WEXITSTATUS(status), read_file(scratch_folder() / ".out"),
          read_file(scratch_folder() / ".err")};
}

std::filesystem::path write_file(const std::string& name, const std::string& contents) {
  std::filesystem::path path = scratch_folder() / name;
  create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace blitlens::test
