#pragma once

#include <filesystem>
#include <string>

#include "core/base/error.hpp"

namespace blitlens {

/// Thrown for a file that cannot be read or written, or whose contents are invalid. The message
/// begins with the file's name.
class BadFile : public Error {
 public:
  using Error::Error;
};

/// Reads a text file of up to 1 MiB, and strips any UTF-8 byte-order mark. Throws BadFile.
std::string read_text(const std::filesystem::path& path);

/// Makes `path` absolute and resolves links in its folder. A link as the last component is kept.
std::filesystem::path full_path(const std::filesystem::path& path);

}  // namespace blitlens
