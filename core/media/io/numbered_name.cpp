#include "core/media/io/numbered_name.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>

#include <fmt/format.h>

namespace blitlens {

std::optional<NumberPattern> NumberPattern::of(std::string_view name) {
  for (std::size_t mark = name.size(); mark-- > 0;) {
    const std::size_t end = name.find_first_not_of("0123456789", mark + 1);
    if (name[mark] == '%' && end != std::string_view::npos && name[end] == 'd') {
      std::uint8_t width = 1;
      std::from_chars(&name[mark + 1], &name[end], width);
      return NumberPattern{name.substr(0, mark), name.substr(end + 1),
                           std::max<std::size_t>(width, 1)};
    }
  }
  return std::nullopt;
}

std::string_view NumberPattern::number_in(std::string_view name) const {
  if (name.size() < prefix.size() + fewest_digits + suffix.size() || !name.starts_with(prefix) ||
      !name.ends_with(suffix)) {
    return {};
  }
  name = name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
  return name.find_first_not_of("0123456789") == std::string_view::npos ? name : "";
}

bool has_number_mark(const std::filesystem::path& pattern) {
  return NumberPattern::of(pattern.filename().native()).has_value();
}

std::filesystem::path numbered_name(const std::filesystem::path& pattern, FrameNumber number) {
  const std::string name = pattern.filename();
  std::string_view head = name;
  std::string tail;
  while (const std::optional<NumberPattern> mark = NumberPattern::of(head)) {
    tail = fmt::format("{:0{}}{}{}", number, mark->fewest_digits, mark->suffix, tail);
    head = mark->prefix;
  }
  return std::filesystem::path(pattern).replace_filename(std::string(head) + tail);
}

}  // namespace blitlens
