#include "tests/core/export/reference.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace blitlens::test::reference {
namespace {

double level_at(const Image& image, int x, int y, int channel) {
  return image.at(std::clamp(x, 0, image.size().width - 1),
                  std::clamp(y, 0, image.size().height - 1))[channel];
}

/// Y from 0 to 1, and the others from -0.5 to 0.5, as in H.273.
std::array<double, 3> signal_at(const Image& image, int x, int y, Matrix matrix) {
  static const std::map<Matrix, std::array<double, 2>> kr_kb{{Matrix::bt601, {0.299, 0.114}},
                                                             {Matrix::bt709, {0.2126, 0.0722}},
                                                             {Matrix::bt2020, {0.2627, 0.0593}},
                                                             {Matrix::smpte240m, {0.212, 0.087}},
                                                             {Matrix::fcc, {0.3, 0.11}}};
  const double r = level_at(image, x, y, 0) / 255;
  const double g = level_at(image, x, y, 1) / 255;
  const double b = level_at(image, x, y, 2) / 255;
  if (matrix == Matrix::ycgco) {
    return {(g / 2) + ((r + b) / 4), (g / 2) - ((r + b) / 4), (r - b) / 2};
  }
  const auto [kr, kb] = kr_kb.at(matrix);
  const double luma = (kr * r) + ((1 - kr - kb) * g) + (kb * b);
  return {luma, (b - luma) / (2 * (1 - kb)), (r - luma) / (2 * (1 - kr))};
}

/// By source pixel.
using Weights = std::map<int, double>;

/// `half_steps` says where in a block of two the sample lies: 0, 1 or 2.
Weights chroma_weights(int sample, int subsampling, int half_steps) {
  const int first = sample * subsampling;
  if (subsampling == 1) {
    return {{first, 1}};
  }
  if (half_steps == 1) {
    return {{first, 0.5}, {first + 1, 0.5}};
  }
  const int centre = first + (half_steps / 2);
  return {{centre - 1, 0.25}, {centre, 0.5}, {centre + 1, 0.25}};
}

Weights scaling_weights(int pixel, int from, int to) {
  Weights weights;
  if (to <= from) {
    // On a grid of from * to parts, each pixel of either picture is a whole number of them.
    for (int part = pixel * from; part < (pixel + 1) * from; ++part) {
      weights[part / to] += 1.0 / from;
    }
    return weights;
  }
  const double position = ((pixel + 0.5) * from / to) - 0.5;
  const int before = static_cast<int>(std::floor(position));
  const double t = position - before;
  return {{before - 1, t * (1 - t) * (t - 1) / 2},
          {before, (2 - (5 * t * t) + (3 * t * t * t)) / 2},
          {before + 1, t * (1 + (4 * t) - (3 * t * t)) / 2},
          {before + 2, t * t * (t - 1) / 2}};
}

double weighted_sum(const Weights& across, const Weights& down, const auto& value) {
  double sum = 0;
  for (const auto& [y, of_row] : down) {
    for (const auto& [x, of_column] : across) {
      sum += of_row * of_column * value(x, y);
    }
  }
  return sum;
}

}  // namespace

double yuv_sample(const Image& source, const PictureFormat& format, int component, Point at) {
  const Matrix matrix = format.colour.matrix;
  const double scale = std::pow(2, format.pixel.depth - 8);
  const double top = std::pow(2, format.pixel.depth) - 1;
  const bool is_full = format.colour.range == Range::full;
  if (component == 0) {
    const double luma = signal_at(source, at.x, at.y, matrix)[0];
    return is_full ? luma * top : (16 + (219 * luma)) * scale;
  }
  constexpr std::array<Point, 6> sites{{{0, 1}, {1, 1}, {0, 0}, {1, 0}, {0, 2}, {1, 2}}};
  const Point site = sites.at(static_cast<std::size_t>(format.colour.siting));
  const double difference =
      weighted_sum(chroma_weights(at.x, format.pixel.subsampling.width, site.x),
                   chroma_weights(at.y, format.pixel.subsampling.height, site.y),
                   [&](int x, int y) { return signal_at(source, x, y, matrix).at(component); });
  const double limited_span = (matrix == Matrix::ycgco ? 219 : 224) * scale;
  return std::min((128 * scale) + (difference * (is_full ? top : limited_span)), top);
}

Image resample(const Image& source, Size size) {
  Image result(size);
  for (int y = 0; y < size.height; ++y) {
    const Weights down = scaling_weights(y, source.size().height, size.height);
    for (int x = 0; x < size.width; ++x) {
      const Weights across = scaling_weights(x, source.size().width, size.width);
      for (int c = 0; c < rgba_pixel_bytes; ++c) {
        const double level =
            weighted_sum(across, down, [&](int i, int j) { return level_at(source, i, j, c); });
        result.at(x, y)[c] = static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0)));
      }
    }
  }
  return result;
}

}  // namespace blitlens::test::reference
