#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "core/base/input_files.hpp"
#include "core/base/ownership.hpp"
#include "core/base/text_file.hpp"

namespace blitlens {

/// Options that do not go together, whatever the video holds. The message begins with a file's
/// name.
class BadRequest : public BadFile {
 public:
  using BadFile::BadFile;
};

/// What `overwrite` would have allowed.
class FileExists : public BadFile {
 public:
  using BadFile::BadFile;
};

/// Which existing files may be replaced. Folders, devices and pipes never are.
struct ReplacePolicy {
  bool overwrite = false;  ///< without it, none
  InputFiles inputs;       ///< never these
  /// If set, it is called with the name of each file that would be replaced, and throws to keep it.
  std::function<void(const std::filesystem::path&)> check;
};

/// The one way in which Blitlens writes files. They are written in a hidden folder beside their
/// places, and get their names only once all are complete. The folder goes with this object, so a
/// failure leaves only what was there before. A replaced file keeps its permissions, and a
/// symbolic link stays a link to the new contents. Every failure is a BadFile that names the cause.
class PendingFiles : Immovable {
 public:
  /// Checks at once that `first` can be written, so that no work is done in vain.
  PendingFiles(const std::filesystem::path& first, ReplacePolicy policy);
  ~PendingFiles();

  /// Returns the temporary path at which to write what is to become this file.
  std::filesystem::path add(const std::filesystem::path& name);
  /// Also writes the temporary file.
  std::filesystem::path add(const std::filesystem::path& name, std::string_view contents);
  void commit();

  /// Removes the hidden folders of all objects in the process, for when their destructors will not
  /// run. For any thread. No other makes a folder or commits for as long as the result is kept.
  static std::unique_lock<std::mutex> discard_all();

 private:
  struct File {
    std::filesystem::path name;    ///< as it was given, for messages
    std::filesystem::path target;  ///< where its links lead
    std::filesystem::path temporary;
  };

  /// Whether there is a file to replace. Throws if something is in the way.
  bool check(const std::filesystem::path& name) const;
  /// Throws in the name of `name` if the hidden folder cannot be made.
  const std::filesystem::path& folder_beside(const std::filesystem::path& target,
                                             const std::filesystem::path& name);
  static void put_in_place(const File& file, bool replaces);

  ReplacePolicy policy_;
  /// The hidden folders, by their parents. Renaming works only within one file system.
  std::map<std::filesystem::path, std::filesystem::path> folders_;
  std::vector<File> files_;
  std::set<std::filesystem::path> targets_;
};

/// Throws the BadFile for a file that cannot be written, given the value of `errno`.
[[noreturn]] void reject_write(const std::filesystem::path& name, int error);

}  // namespace blitlens
