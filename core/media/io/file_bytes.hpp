#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <vector>

#include "core/base/ownership.hpp"

namespace blitlens {

/// An open file that can be read at any offset, even after it is renamed, replaced or deleted.
class FileBytes {
 public:
  /// Throws if it cannot be opened.
  explicit FileBytes(const std::filesystem::path& path);

  /// The current size in bytes. A recording may still be growing.
  std::int64_t size() const;
  /// Returns the number of bytes read, which is short at the end of the file, or -1 with `errno`
  /// set.
  std::int64_t read(std::int64_t offset, std::span<std::uint8_t> into) const;
  /// Returns `count` bytes, fewer at the end of the file, and none on a read error.
  std::vector<std::uint8_t> bytes_at(std::int64_t offset, std::size_t count) const;

 private:
  Owned<std::FILE, std::fclose> file_;
};

}  // namespace blitlens
