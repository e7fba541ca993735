#include "core/export/numbered_name.hpp"

#include <regex>
#include <string>

#include <fmt/format.h>

namespace blitlens {
namespace {

const std::regex& number_mark() {
  static const std::regex mark("%(?:0([0-9]{1,2}))?d");
  return mark;
}

}  // namespace

bool has_number_mark(const std::filesystem::path& pattern) {
  return std::regex_search(pattern.filename().string(), number_mark());
}

std::filesystem::path numbered_name(const std::filesystem::path& pattern, FrameNumber number) {
  const std::string name = pattern.filename();
  std::smatch mark;
  std::regex_search(name, mark, number_mark());
  const int digits = mark[1].matched ? std::stoi(mark[1]) : 1;
  return std::filesystem::path(pattern).replace_filename(
      std::regex_replace(name, number_mark(), fmt::format("{:0{}}", number, digits)));
}

}  // namespace blitlens
