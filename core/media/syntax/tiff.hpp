#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace blitlens::tiff {

/// The IDs of the tags that describe a TIFF's first picture. FFmpeg's decoder keeps a tag's value
/// from one image to the next, so an image with a different set of tags needs a new decoder.
std::vector<unsigned> tags_in(std::span<const std::uint8_t> file);

}  // namespace blitlens::tiff
