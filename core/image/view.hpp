#pragma once

#include <array>
#include <cstddef>
#include <variant>

#include "core/image/format.hpp"
#include "core/image/memory.hpp"

namespace blitlens {

template <class Address>
struct Plane {
  Address start{};
  std::size_t pitch = 0;  ///< bytes from one row to the next

  Address row(std::size_t y) const { return start + (y * pitch); }
};

/// A view of one plane of pixels, top row first, whose format is known from elsewhere. It does not
/// own their memory.
template <class Address>
struct PixelView {
  Plane<Address> plane;
  Size size;

  /// Rows without padding.
  static PixelView packed(const PictureFormat& format, Address start) {
    return {{start, format.extent(0).row_bytes}, format.size};
  }
};

/// A view of a picture's planes. It does not own their memory.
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

  PixelView<Address> plane_view(int plane) const {
    return {planes.at(plane), format.plane_size(plane)};
  }

  /// The Y, U, V and alpha samples, whichever planes hold them. Y replaces any that are missing.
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

  /// A view of part of the picture. The area must start on a chroma sample.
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

using HostPicture = Picture<HostAddress>;
using CudaPicture = Picture<CudaAddress>;
using OpenClPicture = Picture<OpenClAddress>;
using HostPixels = PixelView<HostAddress>;

/// A picture in any kind of memory.
using AnyPicture = std::variant<HostPicture, CudaPicture, OpenClPicture>;

inline const PictureFormat& format_of(const AnyPicture& any) {
  return std::visit([](const auto& picture) -> const PictureFormat& { return picture.format; },
                    any);
}

inline PictureFormat& format_of(AnyPicture& any) {
  return std::visit([](auto& picture) -> PictureFormat& { return picture.format; }, any);
}

/// Memory::host, cuda or opencl. A picture does not know whether its host memory is pinned.
inline Memory memory_of(const AnyPicture& any) {
  constexpr std::array kinds{Memory::host, Memory::cuda, Memory::opencl};
  return kinds.at(any.index());
}

/// How many cores a copy uses. While one thread runs a parallel loop, OpenCV runs those of all
/// other threads on a single core, so background work should ask for one.
enum class Cores : std::uint8_t { all, one };

// Source and target must have the same format; their pitches may differ.
void copy_planes(const HostPicture& source, const HostPicture& target, Cores cores = Cores::all);
void copy_pixels(const HostPixels& source, const HostPixels& target, const PixelFormat& pixel = {});

}  // namespace blitlens
