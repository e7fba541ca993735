#include "core/base/pending_files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace blitlens {
namespace {

namespace fs = std::filesystem;

using OpenFile = Owned<std::FILE, std::fclose>;

/// The temporary folders of every PendingFiles in the process, for `discard_all`.
struct HiddenFolders {
  std::mutex mutex;
  std::set<fs::path> paths;
};

HiddenFolders& hidden_folders() {
  static auto* folders = new HiddenFolders;  // NOLINT(*-owning-memory): needed even during exit
  return *folders;
}

/// Syncs the file. Some file systems report a full disk only at this point.
void flush_to_disk(const fs::path& temporary, const fs::path& name) {
  const OpenFile file(std::fopen(temporary.c_str(), "rbe"));
  if (!file || (fsync(fileno(file.get())) != 0 && errno != EINVAL)) {
    reject_write(name, errno);
  }
}

/// Follows symbolic links to an absolute path, even if no file exists there yet.
fs::path target_of(const fs::path& name) {
  constexpr int most_links = 40;  // as in Linux
  std::error_code error;
  fs::path target = absolute(name, error);
  for (int links = 0; links <= most_links; ++links) {
    const fs::path folder = canonical(target.parent_path(), error);
    if (error) {
      reject_write(name, error.value());
    }
    const fs::path link = read_symlink(target, error);
    if (error) {
      return folder / target.filename();
    }
    target = folder / link;
  }
  reject_write(name, ELOOP);
}

/// Best effort: failures from missing rights or file system support are ignored.
void copy_owner_and_permissions(const fs::path& from, const fs::path& to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) {
    return;
  }
  [[maybe_unused]] const int group_status = chown(to.c_str(), -1, old.st_gid);
  [[maybe_unused]] const int owner_status = chown(to.c_str(), old.st_uid, -1);
  chmod(to.c_str(), old.st_mode & ALLPERMS);
}

}  // namespace

void reject_write(const fs::path& name, int error) {
  throw BadFile(
      "{}: cannot be written: {}", name.string(),
      error == ENOENT ? "there is no such folder" : std::generic_category().message(error));
}

PendingFiles::PendingFiles(const fs::path& first, ReplacePolicy policy)
    : policy_(std::move(policy)) {
  check(first);
  folder_beside(target_of(first), first);
}

PendingFiles::~PendingFiles() {
  remove_folders();
}

void PendingFiles::remove_folders() {
  for (const auto& [parent, folder] : std::exchange(folders_, {})) {
    std::error_code ignored;
    remove_all(folder, ignored);
    const std::scoped_lock lock(hidden_folders().mutex);
    hidden_folders().paths.erase(folder);
  }
}

std::unique_lock<std::mutex> PendingFiles::discard_all() {
  std::unique_lock lock(hidden_folders().mutex);
  for (const fs::path& folder : hidden_folders().paths) {
    // Rename the folder first, so that a writer that is still running cannot add files to it.
    const fs::path renamed = folder.string() + "-discarded";
    std::error_code error;
    rename(folder, renamed, error);
    remove_all(error ? folder : renamed, error);
  }
  return lock;
}

fs::path PendingFiles::add(const fs::path& name) {
  check(name);
  const fs::path target = target_of(name);
  if (targets_.contains(target)) {
    throw BadFile("{}: would be written twice, since a link leads to {}", name.string(),
                  target.string());
  }
  targets_.insert(target);
  files_.push_back(
      {name, target, folder_beside(target, name) / fmt::format("{}.part", files_.size())});
  return files_.back().temporary;
}

fs::path PendingFiles::add(const fs::path& name, std::string_view contents) {
  fs::path temporary = add(name);
  OpenFile file(std::fopen(temporary.c_str(), "wbe"));
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size()) {
    reject_write(name, errno);
  }
  // fclose can fail too: it writes the buffered data, which for a small file is everything.
  const int status = std::fclose(file.release());
  if (status != 0) {
    reject_write(name, errno);
  }
  return temporary;
}

void PendingFiles::commit() {
  move_all(files_.size() == 1);  // syncing thousands of new images takes minutes
}

void PendingFiles::publish() {
  move_all(false);
  files_.clear();
  targets_.clear();
  remove_folders();
}

void PendingFiles::move_all(bool syncs_new_files) {
  std::vector<const File*> replacements;
  std::vector<const File*> additions;
  for (const File& file : files_) {
    const bool replaces = check(file.name);
    (replaces ? replacements : additions).push_back(&file);
    if (replaces || syncs_new_files) {
      flush_to_disk(file.temporary, file.name);
    }
  }
  const std::scoped_lock lock(hidden_folders().mutex);
  // Move new files before replacements: they may need disk space, and can be undone on failure.
  std::size_t added = 0;
  try {
    for (; added < additions.size(); ++added) {
      put_in_place(*additions[added], false);
    }
    for (const File* file : replacements) {
      put_in_place(*file, true);
    }
  } catch (const Error&) {
    for (std::error_code ignored; added > 0; --added) {
      remove(additions[added - 1]->target, ignored);
    }
    throw;
  }
}

bool PendingFiles::check(const fs::path& name) const {
  if (name.empty()) {
    throw BadRequest("the file to write needs a name");
  }
  std::error_code error;
  const fs::file_status file = status(name, error);
  if (!exists(file) && error != std::errc::no_such_file_or_directory) {
    reject_write(name, error.value());
  }
  if (policy_.inputs.contains(name)) {
    throw BadRequest("{}: Blitlens would overwrite its own input", name.string());
  }
  if (exists(file) && !is_regular_file(file)) {
    throw BadFile("{}: is {}, not a file", name.string(),
                  is_directory(file) ? "a folder" : "a device or pipe");
  }
  if (!policy_.overwrite && exists(symlink_status(name, error))) {
    throw FileExists("{}: exists already", name.string());
  }
  if (exists(file) && policy_.check) {
    policy_.check(name);
  }
  return exists(file);
}

const fs::path& PendingFiles::folder_beside(const fs::path& target, const fs::path& name) {
  const fs::path parent = target.parent_path();
  if (!folders_.contains(parent)) {
    std::string folder = parent / ".blitlens-XXXXXX";
    const std::scoped_lock lock(hidden_folders().mutex);
    if (mkdtemp(folder.data()) == nullptr) {
      reject_write(name, errno);
    }
    hidden_folders().paths.insert(folder);
    folders_.emplace(parent, folder);
  }
  return folders_.at(parent);
}

void PendingFiles::put_in_place(const File& file, bool replaces) {
  const char* from = file.temporary.c_str();
  const char* to = file.target.c_str();
  if (replaces) {
    copy_owner_and_permissions(file.target, file.temporary);
  }
  const unsigned flags = replaces ? 0 : RENAME_NOREPLACE;
  // Fall back to a plain rename on file systems that lack RENAME_NOREPLACE.
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, flags) != 0 &&
      (errno != EINVAL || std::rename(from, to) != 0)) {
    reject_write(file.name, errno);
  }
}

}  // namespace blitlens
