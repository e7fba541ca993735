#pragma once

#include <filesystem>
#include <string>

namespace blitlens::test {

/// A folder for this process's files, removed when it exits.
const std::filesystem::path& scratch_folder();

/// As one word for the shell.
std::string quoted(const std::filesystem::path& path);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a shell command in the scratch folder.
Outcome run(const std::string& command);

std::string read_file(const std::filesystem::path& path);

/// In the scratch folder, with any folders that the name has. Returns its path.
std::filesystem::path write_file(const std::string& name, const std::string& contents);

}  // namespace blitlens::test
