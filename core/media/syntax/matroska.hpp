#pragma once

#include <optional>

#include "core/media/io/file_bytes.hpp"
#include "core/media/syntax/crop.hpp"

// What FFmpeg's Matroska demuxer does not tell. `start` is the offset of an EBML header.
namespace blitlens::matroska {

/// Where another Matroska file follows this one, as after `cat`.
std::optional<std::int64_t> next_file(const FileBytes& file, std::int64_t start);

/// The PixelCrop of the video track that has `rank` others before it.
std::optional<Crop> crop_of(const FileBytes& file, std::int64_t start, int rank);

}  // namespace blitlens::matroska
