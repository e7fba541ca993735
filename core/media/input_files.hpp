#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <utility>

#include "core/media/input.hpp"

namespace blitlens {

/// The files that an input is read from, by whatever name or link. A sequence's folder is listed
/// once.
class InputFiles {
 public:
  InputFiles() = default;
  explicit InputFiles(const Input& input);

  bool contains(const std::filesystem::path& file) const;

 private:
  std::set<std::pair<std::uint64_t, std::uint64_t>> identities_;  // device and inode
};

}  // namespace blitlens
