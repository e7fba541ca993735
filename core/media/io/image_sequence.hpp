#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/media/io/input.hpp"

namespace blitlens {

/// The files of an input that is a folder, a pattern, or one image that stands for its sequence.
struct ImageSequence {
  std::vector<std::filesystem::path> files;  ///< in the order of the frames; never empty
  std::string warning;                       ///< the text for `MediaInfo::warning`
};

/// The input's image sequence, or null if the input is not one. Throws if the sequence has no
/// images. The folder is listed only once for an input and its copies, because adding or removing
/// an image would renumber the later frames. The result is valid for as long as the input is.
const ImageSequence* image_sequence_of(const Input& input);
/// The same for an input that has been opened already. It does not touch the file system.
const ImageSequence* listed_sequence_of(const Input& input);

}  // namespace blitlens
