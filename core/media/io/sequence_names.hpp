#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Decides which of a folder's files make up an image sequence, and in which order, by their names
// alone. docs/navigation.md gives the rules.
namespace blitlens {

struct SequenceNames {
  std::vector<std::string> names;  ///< in the order of the frames
  /// Messages that say what had to be guessed, what was left out, and where numbers are missing.
  std::vector<std::string> notices;
};

/// Whether the name has %d or %04d for a number, or * for any text.
bool is_sequence_pattern(std::string_view name);

// Each of these takes the names of all files in the folder, and throws if there is no sequence.

SequenceNames sequence_by_pattern(std::span<const std::string> files, const std::string& pattern);
/// The sequence that contains the file `member`.
SequenceNames sequence_by_member(std::span<const std::string> files, const std::string& member);
/// The main sequence among the images, or all of them if their names form none. `images` may not be
/// empty.
SequenceNames sequence_of_folder(std::span<const std::string> images);

/// Whether there are several images, and all of them belong to one numbered sequence.
bool is_one_sequence(std::span<const std::string> images);

}  // namespace blitlens
