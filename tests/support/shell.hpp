#pragma once

#include <filesystem>
#include <string>

namespace blitlens::test {

/// A folder for this process's files, removed when it exits.
const std::filesystem::path& scratch_folder();

/// Quotes `path` as a single shell word.
std::string quoted(const std::filesystem::path& path);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs a shell command in the scratch folder.
Outcome run(const std::string& command);

std::string read_file(const std::filesystem::path& path);

/// Writes a file in the scratch folder, creating any folders in `name`. Returns the file's path.
std::filesystem::path write_file(const std::string& name, const std::string& contents);

}  // namespace blitlens::test
