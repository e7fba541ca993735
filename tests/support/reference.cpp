#include "tests/support/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>
#include <vector>

namespace blitlens::test::reference {
namespace {

constexpr int alpha = 3;

/// The image whose channel c at (x, y) is `level(x, y, c)`.
Image tabulate(Size size, const auto& level) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int c = 0; c < 4; ++c) {
        image.at(x, y)[c] =
            static_cast<std::uint8_t>(std::lround(std::clamp<double>(level(x, y, c), 0, 255)));
      }
    }
  }
  return image;
}

/// Mirrors an index at the borders without repeating the edge: gfedcb|abcdefgh|gfedcba
int reflect(int i, int length) {
  const int period = std::max(2 * (length - 1), 1);
  const int phase = std::abs(i) % period;
  return phase < length ? phase : period - phase;
}

double code_value(const HostPicture& picture, int plane, int index, int y) {
  const PixelFormat& pixel = picture.format.pixel;
  const std::size_t bytes = pixel.depth > 8 ? 2 : 1;
  unsigned stored = 0;
  std::memcpy(&stored, picture.planes.at(plane).row(y) + (index * bytes), bytes);
  return stored >> pixel.shift;
}

/// The chroma interpolated at luma position (x, y). `which` is 0 for Cb and 1 for Cr.
double chroma_at_pixel(const HostPicture& picture, int which, int x, int y) {
  const auto& [pixel, size, colour] = picture.format;
  const auto sample = [&](int column, int row) {
    column = std::clamp(column, 0, (size.width - 1) / picture.format.pixel.subsampling.width);
    row = std::clamp(row, 0, (size.height - 1) / picture.format.pixel.subsampling.height);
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
  const double v = (y - first_y) / pixel.subsampling.height;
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
  const double top = (1 << format.pixel.depth) - 1;
  const bool is_full = format.colour.range == Range::full;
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

}  // namespace

Image convert(const Frame& frame) {
  const auto& picture = std::get<HostPicture>(frame.picture);
  const PixelFormat& pixel = picture.format.pixel;
  Rgb shown{};  // the current pixel's colour, reused for each of its channels
  return tabulate(picture.format.size, [&](int x, int y, int c) {
    if (pixel.layout == Layout::rgba) {
      return code_value(picture, 0, (4 * x) + c, y);
    }
    if (c == alpha) {
      return pixel.has_alpha_plane ? 255 * code_value(picture, 3, x, y) / ((1 << pixel.depth) - 1)
                                   : 255;
    }
    shown = c == 0 ? shown_at(picture, x, y) : shown;
    return 255 * shown.at(c);
  });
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

Image gaussian(const Image& source, int size, double sigma) {
  const int radius = size / 2;
  std::vector<double> weights;
  for (int i = -radius; i <= radius; ++i) {
    weights.push_back(std::exp(-i * i / (2 * sigma * sigma)));
  }
  const double total = std::reduce(weights.begin(), weights.end());
  const auto weighted = [&](int centre, int length, const auto& value_at) {
    double sum = 0;
    for (int i = 0; i < size; ++i) {
      sum += weights[i] * value_at(reflect(centre + i - radius, length));
    }
    return sum / total;
  };

  const int width = source.size().width;
  const int height = source.size().height;
  std::vector<std::vector<std::array<double, 4>>> across(height);
  for (int y = 0; y < height; ++y) {
    across[y].resize(width);
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < 4; ++c) {
        across[y][x].at(c) = weighted(x, width, [&](int i) { return source.at(i, y)[c]; });
      }
    }
  }
  return tabulate(source.size(), [&](int x, int y, int c) {
    return weighted(y, height, [&](int i) { return across[i][x].at(c); });
  });
}

Image sobel(const Image& source, double gain) {
  const Size size = source.size();
  return tabulate(size, [&](int x, int y, int c) {
    const auto at = [&](int dx, int dy) -> double {
      return source.at(reflect(x + dx, size.width), reflect(y + dy, size.height))[c];
    };
    const double gx =
        at(1, -1) + (2 * at(1, 0)) + at(1, 1) - at(-1, -1) - (2 * at(-1, 0)) - at(-1, 1);
    const double gy =
        at(-1, 1) + (2 * at(0, 1)) + at(1, 1) - at(-1, -1) - (2 * at(0, -1)) - at(1, -1);
    return c == alpha ? at(0, 0) : gain * std::hypot(gx, gy);
  });
}

Image grayscale(const Image& source) {
  return tabulate(source.size(), [&](int x, int y, int c) -> double {
    const auto pixel = source.at(x, y);
    return c == alpha ? pixel[alpha] : (0.299 * pixel[0]) + (0.587 * pixel[1]) + (0.114 * pixel[2]);
  });
}

Image invert(const Image& source) {
  return tabulate(source.size(), [&](int x, int y, int c) {
    return c == alpha ? source.at(x, y)[c] : 255 - source.at(x, y)[c];
  });
}

}  // namespace blitlens::test::reference
