#include "core/media/input_files.hpp"

#include <sys/stat.h>

#include "core/base/naming_file.hpp"
#include "core/media/plain_frames.hpp"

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

InputFiles::InputFiles(const Input& input) {
  const auto plain = naming_file(input.path, [&] { return PlainFrames::of(input); });
  for (const std::filesystem::path& file : plain ? plain->files() : std::vector{input.path}) {
    if (const auto identity = identity_of(file)) {
      identities_.insert(*identity);
    }
  }
}

bool InputFiles::contains(const std::filesystem::path& file) const {
  const auto identity = identity_of(file);
  return identity && identities_.contains(*identity);
}

}  // namespace blitlens
