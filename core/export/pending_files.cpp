#include "core/export/pending_files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "core/export/encoding.hpp"

namespace blitlens {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void reject_name(const fs::path& name, int error) {
  throw BadFile(
      "{}: cannot be written: {}", name.string(),
      error == ENOENT ? "there is no such folder" : std::generic_category().message(error));
}

/// Some file systems tell of a full disk only now.
void flush_to_disk(const fs::path& temporary, const fs::path& name) {
  const Owned<std::FILE, std::fclose> file(std::fopen(temporary.c_str(), "rbe"));
  if (!file || (fsync(fileno(file.get())) != 0 && errno != EINVAL)) {
    reject_name(name, errno);
  }
}

}  // namespace

PendingFiles::PendingFiles(const fs::path& first, bool overwrite, InputFiles inputs)
    : overwrite_(overwrite), inputs_(std::move(inputs)) {
  check(first);
  std::string folder = absolute(first).parent_path() / ".blitlens-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    reject_name(first, errno);
  }
  folder_ = folder;
}

PendingFiles::~PendingFiles() {
  std::error_code ignored;
  remove_all(folder_, ignored);
}

fs::path PendingFiles::add(const fs::path& name) {
  check(name);
  names_.push_back(name);
  return temporary(names_.size() - 1);
}

void PendingFiles::commit() {
  std::vector<std::size_t> replacements;
  std::vector<std::size_t> additions;
  for (std::size_t index = 0; index < names_.size(); ++index) {
    const bool replaces = check(names_[index]);
    (replaces ? replacements : additions).push_back(index);
    if (replaces || names_.size() == 1) {  // thousands of new images would take minutes
      flush_to_disk(temporary(index), names_[index]);
    }
  }
  // New names go first, since they may need room on the disk, and can be taken back.
  std::size_t added = 0;
  try {
    for (; added < additions.size(); ++added) {
      put_in_place(additions[added], false);
    }
    for (const std::size_t index : replacements) {
      put_in_place(index, true);
    }
  } catch (const Error&) {
    for (std::error_code ignored; added > 0; --added) {
      remove(names_[additions[added - 1]], ignored);
    }
    throw;
  }
}

bool PendingFiles::check(const fs::path& name) const {
  std::error_code error;
  if (!exists(symlink_status(name, error))) {
    if (error != std::errc::no_such_file_or_directory) {
      reject_name(name, error.value());
    }
    return false;
  }
  if (inputs_.contains(name)) {
    throw BadRequest("{}: the export would overwrite its own input", name.string());
  }
  if (const fs::file_status file = status(name, error); exists(file) && !is_regular_file(file)) {
    throw BadFile("{}: is {}, not a file", name.string(),
                  is_directory(file) ? "a folder" : "a device or pipe");
  }
  if (!overwrite_) {
    throw FileExists("{}: exists already", name.string());
  }
  return true;
}

fs::path PendingFiles::temporary(std::size_t index) const {
  return folder_ / fmt::format("{}.part", index);
}

void PendingFiles::put_in_place(std::size_t index, bool replaces) const {
  const fs::path from = temporary(index);
  const fs::path& name = names_[index];
  if (std::error_code ignored; replaces && exists(name, ignored)) {
    permissions(from, status(name, ignored).permissions(), ignored);
  }
  const unsigned flags = replaces ? 0 : RENAME_NOREPLACE;
  // Not every file system knows the flag.
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, name.c_str(), flags) != 0 &&
      (errno != EINVAL || std::rename(from.c_str(), name.c_str()) != 0)) {
    reject_name(name, errno);
  }
}

}  // namespace blitlens
