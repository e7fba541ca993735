#include "core/media/io/file_fingerprints.hpp"

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/media/io/http_resource.hpp"

namespace blitlens {
namespace {

void require_file_with_content(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (status.type() == std::filesystem::file_type::not_found) {
    throw Error("no such file");
  }
  if (error) {
    throw Error("{}", error.message());
  }
  if (!is_regular_file(status)) {
    throw Error("is {}, not a video file", is_directory(status) ? "a folder" : "a device or pipe");
  }
  if (file_size(path, error) == 0) {
    throw Error("the file is empty");
  }
}

/// The length of a file's head: the part that a recorder may rewrite when it stops, to fill in the
/// duration.
std::int64_t head_of(std::int64_t bytes) {
  return std::min<std::int64_t>(bytes / 2, 8192);
}

}  // namespace

const ImageSequence* FileFingerprints::sequence(
    const std::filesystem::path& name, const std::function<std::optional<ImageSequence>()>& list) {
  const std::scoped_lock lock(mutex_);
  if (!sequences_.contains(name)) {
    std::optional<ImageSequence> listed = list();
    if (!listed) {
      return nullptr;
    }
    sequences_.emplace(name, std::move(*listed));
  }
  return &sequences_.at(name);
}

std::shared_ptr<HttpResource> FileFingerprints::http(const std::filesystem::path& url,
                                                     const std::shared_ptr<HttpResource>& found) {
  const std::scoped_lock lock(mutex_);
  if (found) {
    resources_.try_emplace(url, found);
  }
  const auto known = resources_.find(url);
  return known != resources_.end() ? known->second : nullptr;
}

bool FileFingerprints::has_grown(const std::filesystem::path& path) {
  struct stat now{};
  const bool exists = stat(path.c_str(), &now) == 0;
  const std::scoped_lock lock(mutex_);
  const auto first = fingerprints_.find(path);
  return exists && first != fingerprints_.end() && now.st_ino == first->second.status.inode &&
         now.st_size > first->second.status.bytes;
}

CheckedFile::CheckedFile(const std::filesystem::path& path, FileFingerprints& fingerprints) {
  if (const std::shared_ptr<HttpResource> remote = fingerprints.http(path)) {
    file_ = remote->open();
    return;
  }
  require_file_with_content(path);
  file_ = std::make_shared<FileBytes>(path);
  std::unique_lock lock(fingerprints.mutex_);
  if (!fingerprints.fingerprints_.contains(path)) {
    // Read without the lock, so that a low-priority thread cannot hold up playback's decoder.
    lock.unlock();
    const FileFingerprints::Status now = status();
    const FileFingerprints::FileFingerprint found{now, samples_between(0, head_of(now.bytes)),
                                                  samples_between(head_of(now.bytes), now.bytes)};
    lock.lock();
    fingerprints.fingerprints_.emplace(path, found);
  }
  first_ = fingerprints.fingerprints_.at(path);
  lock.unlock();
  checked_ = first_.status;
  check();
}

void CheckedFile::check() {
  if (!file_->is_local()) {
    file_->check();
    return;
  }
  const FileFingerprints::Status now = status();
  if (now == checked_) {
    return;
  }
  const std::int64_t bytes = first_.status.bytes;
  const std::int64_t head = head_of(bytes);
  const bool has_grown = now.inode == first_.status.inode && now.bytes > bytes;
  if (now.bytes < bytes || samples_between(head, bytes) != first_.body ||
      (!has_grown && samples_between(0, head) != first_.head)) {
    throw Error("has changed since it was opened; open it again");
  }
  checked_ = now;
}

FileFingerprints::Status CheckedFile::status() const {
  struct stat now{};
  if (fstat(file_->descriptor(), &now) != 0) {
    throw Error("cannot be read: {}", std::generic_category().message(errno));
  }
  return {now.st_ino, now.st_size, now.st_mtim.tv_sec, now.st_mtim.tv_nsec};
}

/// Hashes samples spread evenly over the range. Hashing every byte would take as long as indexing.
std::size_t CheckedFile::samples_between(std::int64_t begin, std::int64_t end) const {
  constexpr std::int64_t count = 16;
  const std::int64_t length = std::min<std::int64_t>(end - begin, 4096);
  std::string samples(count * length, '\0');
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t offset = begin + ((end - begin - length) * i / (count - 1));
    if (pread(file_->descriptor(), &samples[i * length], length, offset) < 0) {
      throw Error("cannot be read: {}", std::generic_category().message(errno));
    }
  }
  return std::hash<std::string>{}(samples);
}

}  // namespace blitlens
