#include "tests/support/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

namespace blitlens::test::reference {
namespace {

constexpr int alpha = 3;
__extension__ using Half = _Float16;

/// An integer's code, or a float's value.
double code_value(const HostPicture& picture, int plane, int index, int y) {
  const PixelFormat& pixel = picture.format.pixel;
  const std::size_t bytes = pixel.sample_bytes();
  std::uint32_t stored = 0;
  std::memcpy(&stored, picture.planes.at(plane).row(y) + (index * bytes), bytes);
  if (!pixel.is_float) {
    return stored >> pixel.shift;
  }
  return bytes == 4 ? std::bit_cast<float>(stored)
                    : static_cast<float>(std::bit_cast<Half>(static_cast<std::uint16_t>(stored)));
}

double highest_code(const PixelFormat& pixel) {
  return pixel.is_float ? 1 : (1 << pixel.depth) - 1;
}

/// The chroma interpolated at luma position (x, y). `which` is 0 for Cb and 1 for Cr.
double chroma_at_pixel(const HostPicture& picture, int which, int x, int y) {
  const auto& [pixel, size, colour] = picture.format;
  const bool has_fields = picture.format.has_field_chroma();
  const auto sample = [&](int column, int row) {
    column = std::clamp(column, 0, (size.width - 1) / picture.format.pixel.subsampling.width);
    const int last_row = (size.height - 1) / picture.format.pixel.subsampling.height;
    row = has_fields ? (2 * std::clamp(row, 0, (last_row - (y % 2)) / 2)) + (y % 2)
                     : std::clamp(row, 0, last_row);
    return picture.format.pixel.layout != Layout::semi_planar
               ? code_value(picture, 1 + which, column, row)
               : code_value(picture, 1, (2 * column) + which, row);
  };

  // Where the first chroma sample lies among the luma samples (H.273, figure 3).
  const double right = pixel.subsampling.width - 1;
  const double bottom = pixel.subsampling.height - 1;
  const std::array<std::array<double, 2>, 6> sites{{{0, bottom / 2},
                                                    {right / 2, bottom / 2},
                                                    {0, 0},
                                                    {right / 2, 0},
                                                    {0, bottom},
                                                    {right / 2, bottom}}};
  const auto [first_x, first_y] = sites.at(static_cast<std::size_t>(colour.siting));

  const double u = (x - first_x) / pixel.subsampling.width;
  // With fields, chroma rows lie where they do in a frame, but every other one is the other
  // field's.
  const double v =
      has_fields ? (y - 0.5 - (2 * (y % 2))) / 4 : (y - first_y) / pixel.subsampling.height;
  const int column = static_cast<int>(std::floor(u));
  const int row = static_cast<int>(std::floor(v));
  return std::lerp(std::lerp(sample(column, row), sample(column + 1, row), u - column),
                   std::lerp(sample(column, row + 1), sample(column + 1, row + 1), u - column),
                   v - row);
}

using Rgb = std::array<double, 3>;

/// The R'G'B' signal at (x, y). Legal values run from 0 to 1.
Rgb signal_at(const HostPicture& picture, int x, int y) {
  static const std::map<Matrix, std::array<double, 2>> kr_kb{{Matrix::bt601, {0.299, 0.114}},
                                                             {Matrix::bt709, {0.2126, 0.0722}},
                                                             {Matrix::bt2020, {0.2627, 0.0593}},
                                                             {Matrix::smpte240m, {0.212, 0.087}},
                                                             {Matrix::fcc, {0.3, 0.11}}};
  const PictureFormat& format = picture.format;
  const double scale = 1 << (format.pixel.depth - 8);
  const double top = highest_code(format.pixel);
  if (const int channels = format.pixel.packed_channels(); channels > 0) {
    const auto at = [&](int c) { return code_value(picture, 0, (channels * x) + c, y) / top; };
    return format.pixel.is_blue_first() ? Rgb{at(2), at(1), at(0)} : Rgb{at(0), at(1), at(2)};
  }
  const bool is_full = format.colour.range == Range::full || format.pixel.is_float;
  const auto level = [&](int plane) {
    const double coded = code_value(picture, plane, x, y);
    return is_full ? coded / top : ((coded / scale) - 16) / 219;
  };

  const double luma = level(0);
  if (format.pixel.layout == Layout::grey) {
    return {luma, luma, luma};
  }
  if (format.pixel.layout == Layout::gbr) {
    return {level(2), level(0), level(1)};
  }
  const auto difference = [&](int which, double limited_span) {
    return (chroma_at_pixel(picture, which, x, y) - (128 * scale)) /
           (is_full ? top : limited_span * scale);
  };
  if (format.colour.matrix == Matrix::ycgco) {
    const double cg = difference(0, 219);
    const double co = difference(1, 219);
    return {luma - cg + co, luma + cg, luma - cg - co};
  }
  const auto [kr, kb] = kr_kb.at(format.colour.matrix);
  const double blue = luma + (2 * (1 - kb) * difference(0, 224));
  const double red = luma + (2 * (1 - kr) * difference(1, 224));
  return {red, (luma - (kr * red) - (kb * blue)) / (1 - kr - kb), blue};
}

double alpha_at(const HostPicture& picture, int x, int y) {
  const PixelFormat& pixel = picture.format.pixel;
  if (pixel.has_alpha_plane) {
    return code_value(picture, alpha_plane, x, y) / highest_code(pixel);
  }
  return pixel.has_alpha() ? code_value(picture, 0, (4 * x) + alpha, y) / highest_code(pixel) : 1;
}

Rgb shown_at(const HostPicture& picture, int x, int y) {
  const Colour& colour = picture.format.colour;
  if (colour.isolated) {
    const int which = static_cast<int>(*colour.isolated) - 1;
    const double coded =
        which < 0 ? code_value(picture, 0, x, y) : chroma_at_pixel(picture, which, x, y);
    const double grey = coded / ((1 << picture.format.pixel.depth) - 1);
    return {grey, grey, grey};
  }
  Rgb signal = signal_at(picture, x, y);
  if (colour.transfer == Transfer::sdr) {
    return signal;
  }
  for (double& channel : signal) {
    channel = std::clamp(channel, 0.0, 1.0);
  }
  return tone_map(signal, colour);
}

ExactImage with_alpha(const Frame& frame, Rgb (&colour_at)(const HostPicture&, int, int)) {
  const auto& picture = std::get<HostPicture>(frame.picture);
  return {picture.format.size, [&](int x, int y) {
            const auto [red, green, blue] = colour_at(picture, x, y);
            return ExactImage::Pixel{red, green, blue, alpha_at(picture, x, y)};
          }};
}

}  // namespace

ExactImage signal(const Frame& frame) {
  const ExactImage values = with_alpha(frame, signal_at);
  return frame.format().pixel.is_float ? values : values.clipped();
}

Image convert(const Frame& frame) {
  return with_alpha(frame, shown_at).to_image();
}

Histogram histogram(const Image& before, const Image& after) {
  Histogram counts;
  for (std::size_t i = 0; i < after.bytes().size(); ++i) {
    if (i % 4 != alpha) {
      ++counts.rgb.at(i % 4).at(after.bytes()[i]);
      ++counts.change.at(std::abs(after.bytes()[i] - before.bytes()[i]));
    }
  }
  return counts;
}

}  // namespace blitlens::test::reference
