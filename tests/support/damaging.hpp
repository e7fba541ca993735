#pragma once

#include <filesystem>
#include <random>
#include <string>

#include "tests/support/shell.hpp"

// Copies of a file with something done to them, in the scratch folder.
namespace blitlens::test {

/// Without about the last two fifths, and at no round place.
inline std::filesystem::path cut_short(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  return write_file("cut-" + file.filename().string(),
                    bytes.substr(0, (bytes.size() * 3 / 5) | 1U));
}

/// With 2000 bytes of noise in the middle.
inline std::filesystem::path with_garbage(const std::filesystem::path& file) {
  std::string bytes = read_file(file);
  std::mt19937 noise(1);
  for (std::size_t i = 0; i < 2000; ++i) {
    bytes.at((bytes.size() / 2) + i) = static_cast<char>(noise());
  }
  return write_file("garbled-" + file.filename().string(), bytes);
}

}  // namespace blitlens::test
