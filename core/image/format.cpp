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
    step *= pixel.packed_channels();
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
  if (wanted.range && (format.is_packed() || format.is_float)) {
    throw Error("it is {}, which has no other range", describe(format));
  }
}

PictureFormat overridden(PictureFormat format, const ColourOverride& wanted) {
  Colour& colour = format.colour;
  colour.transfer = wanted.transfer.value_or(colour.transfer);
  if (!format.pixel.is_packed() && !format.pixel.is_float) {
    colour.range = wanted.range.value_or(colour.range);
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
  const std::string depth = fmt::format("{}-bit{}", format.depth, format.is_float ? " float" : "");
  if (format.is_rgb()) {
    return fmt::format("{}{} {}", format.is_blue_first() ? "BGR" : "RGB", alpha, depth);
  }
  if (format.layout == Layout::grey) {
    return "grey " + depth;
  }
  const int first_row = 4 / format.subsampling.width;
  const int second_row = format.subsampling.height == 1 ? first_row : 0;
  return fmt::format("YUV{} 4:{}:{} {}", alpha, first_row, second_row, depth);
}

std::string describe(const PictureFormat& format) {
  std::string text = describe(format.pixel);
  const Colour& colour = format.colour;
  if (format.pixel.layout == Layout::grey) {
    text += format.pixel.is_float ? "" : fmt::format(", {}", name(colour.range));
  } else if (!format.pixel.is_rgb()) {
    text += fmt::format(", {}{} {}", name(colour.matrix),
                        colour.matrix_is_assumed ? " (assumed)" : "", name(colour.range));
  }
  if (colour.isolated) {
    text += fmt::format(", {} alone", name(*colour.isolated));
  } else if (colour.is_tone_mapped()) {
    text += fmt::format(", {} tone-mapped", name(colour.transfer));
  } else if (colour.transfer == Transfer::linear) {
    text += ", linear light";
  }
  if (colour.icc_profile && !colour.isolated) {
    text += ", ICC profile";
  }
  return text;
}

}  // namespace blitlens
