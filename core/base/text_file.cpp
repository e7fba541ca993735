#include "core/base/text_file.hpp"

#include <cerrno>
#include <cstdint>
#include <fstream>
#include <system_error>

namespace blitlens {

std::string read_text(const std::filesystem::path& path) {
  constexpr std::uintmax_t most_mebibytes = 1;
  const auto fault = [&](std::string_view cause) {
    return BadFile("{}: {}", path.string(), cause);
  };

  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::not_supported) {
    throw fault("is a device or pipe, not a file");
  }
  if (error) {
    throw fault(error == std::errc::no_such_file_or_directory ? "no such file" : error.message());
  }
  if (size == 0) {
    throw fault("the file is empty");
  }
  if (size > most_mebibytes << 20U) {
    throw fault(fmt::format("the file is beyond the limit of {} MiB", most_mebibytes));
  }

  std::string text(size, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) {
    throw fault(std::generic_category().message(errno));
  }
  text.resize(file.gcount());  // the file may have shrunk, if an editor is saving it
  if (text.find('\0') != std::string::npos) {
    throw fault("it is not UTF-8 text");
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

std::filesystem::path full_path(const std::filesystem::path& path) {
  std::error_code error;
  const auto folder = std::filesystem::canonical(absolute(path).parent_path(), error);
  if (error) {
    throw BadFile("{}: {}", path.string(), error.message());
  }
  return folder / path.filename();
}

}  // namespace blitlens
