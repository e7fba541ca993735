#include "core/export/numbered_name.hpp"

#include <regex>

#include <fmt/format.h>

namespace blitlens {
namespace {

const std::regex& number_mark() {
  static const std::regex mark("%(?:0([0-9]))?d");
  return mark;
}

}  // namespace

bool has_number_mark(const std::string& name) {
  return std::regex_search(name, number_mark());
}

std::string numbered_name(const std::string& pattern, FrameNumber number) {
  std::smatch mark;
  std::regex_search(pattern, mark, number_mark());
  const int digits = mark[1].matched ? std::stoi(mark[1]) : 1;
  return std::regex_replace(pattern, number_mark(), fmt::format("{:0{}}", number, digits));
}

}  // namespace blitlens
