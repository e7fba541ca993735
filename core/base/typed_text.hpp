#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Lenient handling of user-typed text, shared by flags, presets, dialogs and the library's API.
namespace blitlens {

/// Strips white space from both ends, including the no-break spaces found in pasted text.
std::string_view trimmed(std::string_view text);

/// Lower-cases only the letters A to Z, regardless of locale.
std::string lower_case(std::string_view text);

/// Whether two names differ only in case, spaces, dots, hyphens and underscores, as "H.264" and
/// "h264" do, or in the British spelling of grey and colour.
bool is_same_name(std::string_view one, std::string_view other);

/// The index in `names` of an exact match for `typed`, or else of the only `is_same_name` match.
std::optional<std::size_t> find_name(std::span<const std::string_view> names,
                                     std::string_view typed);

/// An alternative name that users may type, such as "tv" for "limited".
struct Alias {
  std::string_view other;
  std::string_view usual;
};

/// The canonical name if `typed` is one of the aliases, and otherwise `typed` unchanged.
std::string_view canonical_name(std::string_view typed, std::span<const Alias> aliases);

/// Replaces a leading "~/" with the home folder, as a shell does.
std::filesystem::path expand_home(const std::filesystem::path& path);

}  // namespace blitlens
