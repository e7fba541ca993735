#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace blitlens::tiff {

/// The numbers of the tags that describe a TIFF's first picture. FFmpeg's decoder keeps a tag's
/// value from one image to the next, so an image with other tags needs a new one.
std::vector<unsigned> tags_in(std::span<const std::uint8_t> file);

}  // namespace blitlens::tiff
