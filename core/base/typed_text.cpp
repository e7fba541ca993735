#include "core/base/typed_text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace blitlens {
namespace {

/// White space to trim. U+00A0, U+2009 and U+202F separate numbers from units in typeset text.
constexpr auto spaces =
    std::to_array<std::string_view>({" ", "\t", "\r", "\n", "\u00a0", "\u2009", "\u202f"});

std::string without_punctuation(std::string_view name) {
  std::string letters = lower_case(trimmed(name));
  std::erase_if(letters, [](char c) { return c == ' ' || c == '.' || c == '-' || c == '_'; });
  for (const auto& [british, american] :
       {std::pair<std::string_view, std::string_view>("grey", "gray"), {"colour", "color"}}) {
    if (const std::size_t at = letters.find(british); at != std::string::npos) {
      letters.replace(at, british.size(), american);
    }
  }
  return letters;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = std::string_view::npos; text.size() != before;) {
    before = text.size();
    for (const std::string_view space : spaces) {
      text.remove_prefix(text.starts_with(space) ? space.size() : 0);
      text.remove_suffix(text.ends_with(space) ? space.size() : 0);
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') {
      c = static_cast<char>(c - 'A' + 'a');
    }
  }
  return lower;
}

bool is_same_name(std::string_view one, std::string_view other) {
  return without_punctuation(one) == without_punctuation(other);
}

std::optional<std::size_t> find_name(std::span<const std::string_view> names,
                                     std::string_view typed) {
  const auto is_like = [typed](std::string_view name) { return is_same_name(name, typed); };
  auto found = std::ranges::find(names, typed);
  if (found == names.end() && std::ranges::count_if(names, is_like) == 1) {
    found = std::ranges::find_if(names, is_like);
  }
  if (found == names.end()) {
    return std::nullopt;
  }
  return found - names.begin();
}

std::string_view canonical_name(std::string_view typed, std::span<const Alias> aliases) {
  const auto found = std::ranges::find_if(
      aliases, [typed](const Alias& alias) { return is_same_name(alias.other, typed); });
  return found != aliases.end() ? found->usual : typed;
}

std::filesystem::path expand_home(const std::filesystem::path& path) {
  const char* home = std::getenv("HOME");
  if (home == nullptr || !path.native().starts_with("~/")) {
    return path;
  }
  return home + path.native().substr(1);
}

}  // namespace blitlens
