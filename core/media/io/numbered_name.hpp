#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "core/image/frame.hpp"

// In a file's name, %d or %04d stands for a frame's number, both when reading and when writing. Any
// other % is part of the name, and so is every % in the names of its folders.
namespace blitlens {

/// A file name, split at its last %d or %04d. The views point into that name.
struct NumberPattern {
  /// Empty if the name has no %d or %04d.
  static std::optional<NumberPattern> of(std::string_view name);

  /// The digits that `name` has in place of the %d. Empty unless the name fits the pattern.
  std::string_view number_in(std::string_view name) const;

  std::string_view prefix;
  std::string_view suffix;
  std::size_t fewest_digits = 1;
};

bool has_number_mark(const std::filesystem::path& pattern);
/// Replaces every %d or %04d in the file name with the number.
std::filesystem::path numbered_name(const std::filesystem::path& pattern, FrameNumber number);

}  // namespace blitlens
