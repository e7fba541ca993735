#pragma once

#include <filesystem>
#include <string>

#include "core/base/error.hpp"

namespace blitlens {

/// A file that cannot be read, or whose contents are wrong. The message begins with its name.
class BadFile : public Error {
 public:
  using Error::Error;
};

/// A file of up to 1 MiB that a person wrote, without its UTF-8 byte-order mark. Throws BadFile.
std::string read_text(const std::filesystem::path& path);

/// Absolute, and with its folder's links resolved. If the file is itself a link, it stays one.
std::filesystem::path full_path(const std::filesystem::path& path);

}  // namespace blitlens
