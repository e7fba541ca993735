#pragma once

#include <array>
#include <cstddef>

#include "core/image/format.hpp"
#include "core/image/memory.hpp"

namespace blitlens {

template <class Address>
struct Plane {
  Address start{};
  std::size_t pitch = 0;  ///< bytes from one row to the next

  Address row(std::size_t y) const { return start + (y * pitch); }
};

/// A decoded picture in memory that someone else owns.
template <class Address>
struct Picture {
  PictureFormat format;
  std::array<Plane<Address>, max_planes> planes{};

  /// The planes back to back, without padding, in the `format.bytes()` bytes from `start`.
  static Picture packed(const PictureFormat& format, Address start) {
    Picture picture{format};
    for (int plane = 0; plane < format.pixel.plane_count(); ++plane) {
      const PlaneExtent extent = format.extent(plane);
      picture.planes.at(plane) = {start, extent.row_bytes};
      start = start + extent.bytes();
    }
    return picture;
  }

  /// The Y, U, V and alpha samples, whichever planes hold them. Y stands in for those it lacks.
  std::array<Plane<Address>, 4> components() const {
    const auto [y, u, v, alpha] = planes;
    switch (format.pixel.layout) {
      case Layout::planar:
      case Layout::gbr:
        return {y, u, v, format.pixel.has_alpha_plane ? alpha : y};
      case Layout::semi_planar:
        return {y, u, {u.start + format.pixel.sample_bytes(), u.pitch}, y};
      default:
        return {y, y, y, y};
    }
  }

  /// A part that starts at a whole chroma sample.
  Picture region(const Rect& area) const {
    const PictureFormat before{format.pixel, {area.x, area.y}};
    Picture part{{format.pixel, area.size, format.colour}};
    for (int plane = 0; plane < format.pixel.plane_count(); ++plane) {
      const PlaneExtent skipped = before.extent(plane);
      const Plane<Address>& whole = planes.at(plane);
      part.planes.at(plane) = {whole.row(skipped.rows) + skipped.row_bytes, whole.pitch};
    }
    return part;
  }
};

/// RGBA8 pixels, top row first, in memory that someone else owns.
template <class Address>
struct RgbaView {
  Plane<Address> plane;
  Size size;

  static RgbaView packed(Size size, Address start) {
    return {{start, static_cast<std::size_t>(size.width) * rgba_pixel_bytes}, size};
  }
};

using HostPicture = Picture<HostAddress>;
using CudaPicture = Picture<CudaAddress>;
using HostRgba = RgbaView<HostAddress>;

/// While one thread uses all cores, OpenCV leaves any other with one.
enum class Cores : std::uint8_t { all, one };

// Source and target must have the same format; their pitches may differ.
void copy_planes(const HostPicture& source, const HostPicture& target, Cores cores = Cores::all);
void copy_pixels(const HostRgba& source, const HostRgba& target);

}  // namespace blitlens
