#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <vector>

#include "core/base/ownership.hpp"

namespace blitlens {

/// An open file that is read at any offset. It stays the same file whatever becomes of its name.
class FileBytes {
 public:
  /// Throws if it cannot be opened.
  explicit FileBytes(const std::filesystem::path& path);

  /// As it is now: a recording may grow.
  std::int64_t size() const;
  /// Returns the number of bytes, which is smaller at the end, or -1 with `errno` set.
  std::int64_t read(std::int64_t offset, std::span<std::uint8_t> into) const;
  /// Fewer at the end, and none if they cannot be read.
  std::vector<std::uint8_t> bytes_at(std::int64_t offset, std::size_t count) const;

 private:
  Owned<std::FILE, std::fclose> file_;
};

}  // namespace blitlens
