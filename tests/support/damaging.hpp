#pragma once

#include <cstdint>
#include <filesystem>
#include <random>
#include <string>

#include "tests/support/shell.hpp"

// Helpers that write damaged copies of a file to the scratch folder.
namespace blitlens::test {

inline std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
          static_cast<char>(value >> 8U), static_cast<char>(value)};
}

/// A copy truncated to about three fifths of its size, at an odd byte count.
inline std::filesystem::path cut_short(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  return write_file("cut-" + file.filename().string(),
                    bytes.substr(0, (bytes.size() * 3 / 5) | 1U));
}

/// A copy with `count` bytes overwritten by noise, starting `percent` of the way into the file.
inline std::filesystem::path with_garbage(const std::filesystem::path& file, int percent = 50,
                                          std::size_t count = 2000) {
  std::string bytes = read_file(file);
  std::mt19937 noise(1);
  for (std::size_t i = 0; i < count; ++i) {
    bytes.at((bytes.size() * percent / 100) + i) = static_cast<char>(noise());
  }
  return write_file("garbled-" + file.filename().string(), bytes);
}

}  // namespace blitlens::test
