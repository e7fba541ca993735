#pragma once

#include "core/image/format.hpp"

namespace blitlens {

// The formats in which filters run, and which textures hold.
inline constexpr PixelFormat rgba8{};
inline constexpr PixelFormat rgba16{.depth = 16};
inline constexpr PixelFormat rgba32f{.depth = 32, .is_float = true};
inline constexpr PixelFormat grey16{.layout = Layout::grey, .depth = 16};
inline constexpr PixelFormat grey32f{.layout = Layout::grey, .depth = 32, .is_float = true};

/// Describes a picture after conversion or filtering. Its values are still the source's signal: an
/// HDR picture is not tone-mapped, and nothing has been fitted to a range.
struct WorkingFormat {
  PixelFormat pixel;  ///< one of the five above
  Colour colour;      ///< its transfer function, primaries, peak and profile apply
  /// The source's value that full scale stands for, such as 255 or 1023, or 1 for floats.
  double full_scale = 255;

  PictureFormat at(Size size) const { return {pixel, size, colour}; }
  bool operator==(const WorkingFormat&) const = default;
};

/// The smallest working format in which the source loses nothing.
WorkingFormat working_format_for(const PictureFormat& source);

}  // namespace blitlens
