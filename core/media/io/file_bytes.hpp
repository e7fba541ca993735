#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "core/base/ownership.hpp"

namespace blitlens {

/// An open file that can be read at any offset, even after it is renamed, replaced or deleted.
class FileBytes {
 public:
  /// Stands in for a local file. The functions are those of FileBytes, and must be thread-safe.
  class Source : Immovable {
   public:
    virtual ~Source() = default;
    virtual std::int64_t size() const = 0;
    virtual std::int64_t read(std::int64_t offset, std::span<std::uint8_t> into) = 0;
    virtual void check() {}
  };

  /// Throws if it cannot be opened.
  explicit FileBytes(const std::filesystem::path& path);
  explicit FileBytes(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  bool is_local() const { return !source_; }
  /// Only for a local file.
  int descriptor() const { return fileno(file_.get()); }

  /// The current size in bytes. A recording may still be growing.
  std::int64_t size() const;
  /// Returns the number of bytes read, which is short at the end of the file, or -1 with `errno`
  /// set.
  std::int64_t read(std::int64_t offset, std::span<std::uint8_t> into) const;
  /// Returns `count` bytes, fewer at the end of the file, and none on a read error.
  std::vector<std::uint8_t> bytes_at(std::int64_t offset, std::size_t count) const;
  /// Throws the reason if a read from a server has failed.
  void check() const;

 private:
  Owned<std::FILE, std::fclose> file_;
  std::unique_ptr<Source> source_;
};

}  // namespace blitlens
