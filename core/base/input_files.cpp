#include "core/base/input_files.hpp"

#include <optional>

#include <sys/stat.h>

namespace blitlens {
namespace {

std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_of(
    const std::filesystem::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) {
    return std::nullopt;
  }
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void InputFiles::add(const std::filesystem::path& file) {
  if (const auto identity = identity_of(file)) {
    identities_.insert(*identity);
  }
}

void InputFiles::add(const InputFiles& others) {
  identities_.insert(others.identities_.begin(), others.identities_.end());
}

bool InputFiles::contains(const std::filesystem::path& file) const {
  const auto identity = identity_of(file);
  return identity && identities_.contains(*identity);
}

}  // namespace blitlens
