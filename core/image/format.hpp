#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/image/colour.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

enum class Layout : std::uint8_t {
  planar,       ///< Y, U and V planes
  semi_planar,  ///< a Y plane and one of U, V pairs
  grey,         ///< a Y plane
  gbr,          ///< G, B and R planes, in the places of Y, U and V
  rgba,         ///< one plane of R, G, B and alpha
  bgra,         ///< one plane of B, G, R and alpha
  rgb,          ///< one plane of R, G and B
  bgr,          ///< one plane of B, G and R
};

inline constexpr int rgba_pixel_bytes = 4;
inline constexpr int max_planes = 4;
inline constexpr int alpha_plane = 3;

/// How samples are stored. Integers deeper than 8 bits take 16 bits, little-endian. Packed
/// integers have 8 or 16 significant bits. Floats have 16 or 32 bits, and are never YUV.
struct PixelFormat {
  Layout layout = Layout::rgba;
  Size subsampling{1, 1};        ///< luma samples per chroma sample
  int depth = 8;                 ///< significant bits
  int shift = 0;                 ///< unused low bits: 6 in P010, 0 in yuv420p10
  bool has_alpha_plane = false;  ///< only in layouts with three other planes
  bool is_float = false;

  constexpr int sample_bytes() const { return divide_up(depth + shift, 8); }
  /// How many channels a packed layout interleaves in its one plane. 0 for any other layout.
  constexpr int packed_channels() const {
    if (layout == Layout::rgba || layout == Layout::bgra) {
      return 4;
    }
    return layout == Layout::rgb || layout == Layout::bgr ? 3 : 0;
  }
  constexpr bool is_packed() const { return packed_channels() > 0; }
  constexpr bool is_blue_first() const { return layout == Layout::bgr || layout == Layout::bgra; }
  constexpr bool is_rgb() const { return layout == Layout::gbr || is_packed(); }
  constexpr bool has_chroma() const { return !is_rgb() && layout != Layout::grey; }
  constexpr bool has_alpha() const { return has_alpha_plane || packed_channels() == 4; }
  constexpr int plane_count() const {
    if (layout == Layout::planar || layout == Layout::gbr) {
      return has_alpha_plane ? 4 : 3;
    }
    return layout == Layout::semi_planar ? 2 : 1;
  }
  bool operator==(const PixelFormat&) const = default;
};

inline constexpr PixelFormat nv12{Layout::semi_planar, {2, 2}};

/// The bytes of a plane that hold samples, without padding.
struct PlaneExtent {
  std::size_t row_bytes = 0;
  std::size_t rows = 0;

  constexpr std::size_t bytes() const { return row_bytes * rows; }
};

/// Describes a picture fully, apart from its addresses and pitches.
struct PictureFormat {
  PixelFormat pixel;
  Size size;
  Colour colour;

  /// Rounds up, so that an odd last row or column keeps its chroma.
  Size chroma_size() const;
  /// Whether chroma rows alternate between two fields.
  bool has_field_chroma() const {
    return colour.has_field_chroma && pixel.subsampling.height == 2 && size.height > 2;
  }
  /// A plane's size in samples, or in UV pairs or pixels if the plane interleaves them.
  Size plane_size(int plane) const;
  PlaneExtent extent(int plane) const;
  /// The size of all planes together, without padding.
  std::size_t bytes() const;

  bool operator==(const PictureFormat&) const = default;
};

constexpr std::size_t rgba_bytes(Size size) {
  return size.area() * rgba_pixel_bytes;
}

/// Throws if part of the override cannot apply to the format, such as a matrix to RGB.
void check_override(const PixelFormat& format, const ColourOverride& wanted);
/// The format with the user's colour settings. Those that cannot apply to it are ignored.
PictureFormat overridden(PictureFormat format, const ColourOverride& wanted);

/// What a plane holds, such as "UV".
std::string_view plane_name(const PixelFormat& format, int plane);
/// Such as "YUV 4:2:0 10-bit".
std::string describe(const PixelFormat& format);

/// Such as "YUV 4:2:0 10-bit, bt709 limited".
std::string describe(const PictureFormat& format);

}  // namespace blitlens
