#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <utility>

namespace blitlens {

/// The files that an operation reads, and therefore must not overwrite. Files are identified by
/// device and inode, so any path or link to one matches.
class InputFiles {
 public:
  /// A file that does not exist is ignored.
  void add(const std::filesystem::path& file);
  void add(const InputFiles& others);

  bool contains(const std::filesystem::path& file) const;

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> identities_;  // device and inode
};

}  // namespace blitlens
