#pragma once

#include <filesystem>
#include <vector>

#include "core/base/ownership.hpp"
#include "core/media/input_files.hpp"

namespace blitlens {

/// Files that are written in a hidden folder, and get their names only once all are complete. The
/// folder goes with this object. Every failure is a BadFile.
class PendingFiles : Immovable {
 public:
  /// All lie beside `first`, which is checked at once. None may be one of the `inputs`.
  PendingFiles(const std::filesystem::path& first, bool overwrite, InputFiles inputs);
  ~PendingFiles();

  /// Where to write what is to become this file.
  std::filesystem::path add(const std::filesystem::path& name);
  void commit();

 private:
  /// Whether there is a file to replace. Throws if something is in the way.
  bool check(const std::filesystem::path& name) const;
  std::filesystem::path temporary(std::size_t index) const;
  void put_in_place(std::size_t index, bool replaces) const;

  bool overwrite_;
  InputFiles inputs_;
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> names_;
};

}  // namespace blitlens
