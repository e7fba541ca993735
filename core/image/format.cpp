#include "core/image/format.hpp"

#include <fmt/format.h>

#include "core/base/error.hpp"

namespace blitlens {

Size PictureFormat::chroma_size() const {
  return {divide_up(size.width, pixel.subsampling.width),
          divide_up(size.height, pixel.subsampling.height)};
}

Size PictureFormat::plane_size(int plane) const {
  return plane == 0 || plane == alpha_plane ? size : chroma_size();
}

PlaneExtent PictureFormat::extent(int plane) const {
  const Size samples = plane_size(plane);
  std::size_t step = pixel.sample_bytes();
  if (pixel.is_packed()) {
    step = pixel.packed_channels();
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

void check_override(const PixelFormat& format, const ColourOverride& wanted) {
  if (wanted.matrix && format.is_rgb()) {
    throw Error("it is {}, which has no matrix", describe(format));
  }
  if ((wanted.range || wanted.transfer) && format.is_packed()) {
    throw Error("8-bit packed RGB is shown as it is, with no other range or transfer");
  }
}

PictureFormat overridden(PictureFormat format, const ColourOverride& wanted) {
  Colour& colour = format.colour;
  if (!format.pixel.is_packed()) {
    colour.range = wanted.range.value_or(colour.range);
    colour.transfer = wanted.transfer.value_or(colour.transfer);
  }
  if (!format.pixel.is_rgb()) {
    colour.matrix = wanted.matrix.value_or(colour.matrix);
    colour.matrix_is_assumed = colour.matrix_is_assumed && !wanted.matrix;
    colour.isolated = wanted.isolated;
  }
  return format;
}

std::string_view plane_name(const PixelFormat& format, int plane) {
  if (format.is_packed()) {
    return std::string_view(format.is_blue_first() ? "BGRA" : "RGBA")
        .substr(0, format.packed_channels());
  }
  if (format.layout == Layout::semi_planar && plane == 1) {
    return "UV";
  }
  return std::string_view(format.layout == Layout::gbr ? "GBRA" : "YUVA").substr(plane, 1);
}

std::string describe(const PixelFormat& format) {
  const std::string_view alpha = format.has_alpha() ? "A" : "";
  if (format.is_rgb()) {
    return fmt::format("{}{} {}-bit", format.is_blue_first() ? "BGR" : "RGB", alpha, format.depth);
  }
  if (format.layout == Layout::grey) {
    return fmt::format("grey {}-bit", format.depth);
  }
  const int first_row = 4 / format.subsampling.width;
  const int second_row = format.subsampling.height == 1 ? first_row : 0;
  return fmt::format("YUV{} 4:{}:{} {}-bit", alpha, first_row, second_row, format.depth);
}

std::string describe(const PictureFormat& format) {
  std::string text = describe(format.pixel);
  const Colour& colour = format.colour;
  if (format.pixel.layout == Layout::grey) {
    text += fmt::format(", {}", name(colour.range));
  } else if (!format.pixel.is_rgb()) {
    text += fmt::format(", {}{} {}", name(colour.matrix),
                        colour.matrix_is_assumed ? " (assumed)" : "", name(colour.range));
  }
  if (colour.isolated) {
    text += fmt::format(", {} alone", name(*colour.isolated));
  } else if (colour.is_tone_mapped()) {
    text += fmt::format(", {} tone-mapped", name(colour.transfer));
  }
  return text;
}

}  // namespace blitlens
