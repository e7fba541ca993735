#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "blitlens/colour.hpp"
#include "core/image/geometry.hpp"

// Reads the parts of PNG and WebP images that FFmpeg ignores or misreads, in some versions or all.
namespace blitlens {

struct ImageTags {
  std::optional<Orientation> orientation;  ///< from the Exif data
  std::optional<ColourCodes> codes;        ///< from PNG's cICP chunk
  bool is_animated = false;                ///< WebP only
  int depth = 0;  ///< the significant bits of a Netpbm image, or 0 if all are
};

/// The meaning of TIFF's and Exif's Orientation tag. Values other than 2 to 8 mean upright.
Orientation exif_orientation(int value);

ImageTags png_tags(std::span<const std::uint8_t> image);
ImageTags webp_tags(std::span<const std::uint8_t> image);

/// Rewrites a grey PNG of under 8 bits that has a transparent level as a PNG with a palette, which
/// has the same pixels. FFmpeg 5.1 loses that transparency. Empty for any other PNG.
std::vector<std::uint8_t> png_with_palette(std::span<const std::uint8_t> image);

}  // namespace blitlens
