#include "core/media/io/file_bytes.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <unistd.h>

#include "core/base/error.hpp"

namespace blitlens {

FileBytes::FileBytes(const std::filesystem::path& path) : file_(std::fopen(path.c_str(), "rbe")) {
  if (!file_) {
    throw Error("cannot be opened: {}", std::generic_category().message(errno));
  }
}

std::int64_t FileBytes::size() const {
  return source_ ? source_->size() : lseek(descriptor(), 0, SEEK_END);
}

std::int64_t FileBytes::read(std::int64_t offset, std::span<std::uint8_t> into) const {
  return source_ ? source_->read(offset, into)
                 : pread(descriptor(), into.data(), into.size(), offset);
}

std::vector<std::uint8_t> FileBytes::bytes_at(std::int64_t offset, std::size_t count) const {
  std::vector<std::uint8_t> bytes(count);
  bytes.resize(std::max<std::int64_t>(read(offset, bytes), 0));
  return bytes;
}

void FileBytes::check() const {
  if (source_) {
    source_->check();
  }
}

}  // namespace blitlens
