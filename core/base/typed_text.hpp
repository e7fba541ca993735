#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Text as people type it, wherever they type it: in flags, presets, dialogs or the library's calls.
namespace blitlens {

/// Without white space at either end. That includes the no-break spaces of pasted text.
std::string_view trimmed(std::string_view text);

/// Changes only A to Z, whatever the locale.
std::string lower_case(std::string_view text);

/// Whether two names differ only in case, spaces, dots, hyphens and underscores, as "H.264" and
/// "h264" do.
bool is_same_name(std::string_view one, std::string_view other);

/// Puts the home folder in place of a leading "~/", as a shell does at the start of a word.
std::filesystem::path expand_home(const std::filesystem::path& path);

}  // namespace blitlens
