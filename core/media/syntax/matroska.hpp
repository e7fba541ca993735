#pragma once

#include <optional>

#include "core/media/io/file_bytes.hpp"
#include "core/media/syntax/crop.hpp"

// Reads details that FFmpeg's Matroska demuxer does not expose. `start` is the byte offset of an
// EBML header.
namespace blitlens::matroska {

/// The byte offset of a further Matroska file appended to this one, as by `cat`. Empty if none.
std::optional<std::int64_t> next_file(const FileBytes& file, std::int64_t start);

/// The PixelCrop of the video track that has `rank` other video tracks before it.
std::optional<Crop> crop_of(const FileBytes& file, std::int64_t start, int rank);

}  // namespace blitlens::matroska
