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

/// Thrown for options that conflict, regardless of the video's contents. The message begins with a
/// file's name.
class BadRequest : public BadFile {
 public:
  using BadFile::BadFile;
};

/// Thrown when an output file exists and ReplacePolicy::overwrite is not set.
class FileExists : public BadFile {
 public:
  using BadFile::BadFile;
};

/// Which existing files may be replaced. Folders, devices and pipes never are.
struct ReplacePolicy {
  bool overwrite = false;  ///< if false, no file is replaced
  InputFiles inputs;       ///< never replaced, even with `overwrite`
  /// Optional. Called with the name of each file that would be replaced, and throws to forbid that.
  std::function<void(const std::filesystem::path&)> check;
};

/// Writes a set of output files safely; all of Blitlens's file output goes through this class.
/// Files are written in a hidden temporary folder next to their destinations, and `commit` renames
/// them once all are complete. The destructor removes the folder, so a failure leaves existing
/// files untouched. A replaced file keeps its permissions, and a symbolic link stays a link to the
/// new contents. Every failure throws a BadFile that names the cause.
class PendingFiles : Immovable {
 public:
  /// Checks immediately that `first` can be written, so that a bad path fails before any work.
  PendingFiles(const std::filesystem::path& first, ReplacePolicy policy);
  ~PendingFiles();

  /// Registers the output file `name`, and returns the temporary path to write its contents to.
  std::filesystem::path add(const std::filesystem::path& name);
  /// Registers `name`, writes `contents` to its temporary file, and returns that file's path.
  std::filesystem::path add(const std::filesystem::path& name, std::string_view contents);
  /// Moves all the files to their destinations. Blocks, and may sync them to disk.
  void commit();
  /// Moves the files added so far to their destinations, and forgets them, for output that must
  /// outlast a crash. A file that is open can still be written afterwards. More may be added.
  void publish();

  /// Removes the temporary folders of every PendingFiles in the process, for an exit that skips
  /// destructors. Callable from any thread. While the returned lock is held, no other thread can
  /// create a folder or commit.
  static std::unique_lock<std::mutex> discard_all();

 private:
  struct File {
    std::filesystem::path name;    ///< as the caller gave it, for messages
    std::filesystem::path target;  ///< `name` with symbolic links resolved
    std::filesystem::path temporary;
  };

  /// Returns whether `name` is an existing file to replace. Throws if it must not be written.
  bool check(const std::filesystem::path& name) const;
  /// The temporary folder next to `target`, created on first use. An error message mentions `name`.
  const std::filesystem::path& folder_beside(const std::filesystem::path& target,
                                             const std::filesystem::path& name);
  void move_all(bool syncs_new_files);
  void remove_folders();
  static void put_in_place(const File& file, bool replaces);

  ReplacePolicy policy_;
  /// The temporary folder for each destination folder: renaming works only within a file system.
  std::map<std::filesystem::path, std::filesystem::path> folders_;
  std::vector<File> files_;
  std::set<std::filesystem::path> targets_;
};

/// Throws the BadFile for a file that cannot be written, given the value of `errno`.
[[noreturn]] void reject_write(const std::filesystem::path& name, int error);

}  // namespace blitlens
