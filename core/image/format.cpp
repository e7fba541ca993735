#include "core/image/format.hpp"

#include <fmt/core.h>

namespace blitlens {

Size PictureFormat::chroma_size() const {
  return {divide_up(size.width, pixel.subsampling.width),
          divide_up(size.height, pixel.subsampling.height)};
}

PlaneExtent PictureFormat::extent(int plane) const {
  const Size samples = plane == 0 ? size : chroma_size();
  std::size_t step = pixel.sample_bytes();
  if (pixel.layout == Layout::rgba) {
    step = rgba_pixel_bytes;
  } else if (pixel.layout == Layout::semi_planar && plane == 1) {
    step *= 2;
  }
  return {samples.width * step, static_cast<std::size_t>(samples.height)};
}

std::size_t PictureFormat::bytes() const {
  std::size_t total = 0;
  for (int plane = 0; plane < pixel.plane_count(); ++plane) {
    total += extent(plane).bytes();
  }
  return total;
}

std::string describe(const PixelFormat& format) {
  if (format.layout == Layout::rgba) {
    return "RGBA 8-bit";
  }
  if (format.layout == Layout::grey) {
    return fmt::format("grey {}-bit", format.depth);
  }
  const int first_row = 4 / format.subsampling.width;
  const int second_row = format.subsampling.height == 1 ? first_row : 0;
  return fmt::format("YUV 4:{}:{} {}-bit", first_row, second_row, format.depth);
}

std::string describe(const PictureFormat& format) {
  std::string text = describe(format.pixel);
  const Colour& colour = format.colour;
  if (format.pixel.layout == Layout::grey) {
    text += fmt::format(", {}", name(colour.range));
  } else if (format.pixel.layout != Layout::rgba) {
    text += fmt::format(", {}{} {}", name(colour.matrix),
                        colour.matrix_is_assumed ? " (assumed)" : "", name(colour.range));
  }
  if (colour.transfer != Transfer::sdr) {
    text += fmt::format(", {} not tone-mapped", name(colour.transfer));
  }
  return text;
}

}  // namespace blitlens
