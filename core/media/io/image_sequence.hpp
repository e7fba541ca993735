#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/media/io/input.hpp"

namespace blitlens {

/// The files of an input that is a folder, a pattern, or one image that stands for its sequence.
struct ImageSequence {
  std::vector<std::filesystem::path> files;  ///< in the order of the frames; never empty
  std::string warning;                       ///< as MediaInfo's
};

/// Null for any other input. Throws if it is of those kinds, and has no image. The folder is listed
/// only once for an input and its copies, or an image that came or went would change the numbers of
/// those after it. The result is valid while the input is.
const ImageSequence* image_sequence_of(const Input& input);

}  // namespace blitlens
