#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Text as people type it, wherever they type it: in flags, presets, dialogs or the library's calls.
namespace blitlens {

/// Without white space at either end. That includes the no-break spaces of pasted text.
std::string_view trimmed(std::string_view text);

/// Changes only A to Z, whatever the locale.
std::string lower_case(std::string_view text);

/// Whether two names differ only in case, spaces, dots, hyphens and underscores, as "H.264" and
/// "h264" do, or in the British spelling of grey and colour.
bool is_same_name(std::string_view one, std::string_view other);

/// The index of the name that was typed: the equal one, or else the only one that `is_same_name`.
std::optional<std::size_t> find_name(std::span<const std::string_view> names,
                                     std::string_view typed);

/// Another name by which people know something, such as "tv" for "limited".
struct Alias {
  std::string_view other;
  std::string_view usual;
};

/// `typed` itself, unless it is one of the aliases.
std::string_view usual_name(std::string_view typed, std::span<const Alias> aliases);

/// Puts the home folder in place of a leading "~/", as a shell does at the start of a word.
std::filesystem::path expand_home(const std::filesystem::path& path);

}  // namespace blitlens
