// The definitions of the built-in filters, as docs/filters.md gives them.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "tests/support/reference.hpp"

namespace blitlens::test::reference {
namespace {

using Pixel = ExactImage::Pixel;
using Arguments = std::span<const double>;

/// Mirrors an index at the borders without repeating the edge: gfedcb|abcdefgh|gfedcba
int reflect(int i, int length) {
  const int period = std::max(2 * (length - 1), 1);
  const int phase = std::abs(i) % period;
  return phase < length ? phase : period - phase;
}

const Pixel& mirrored_at(const ExactImage& source, int x, int y) {
  return source.at(reflect(x, source.size().width), reflect(y, source.size().height));
}

/// Replaces the first `channels` of each pixel with `value_at(x, y, channel)`.
ExactImage by_channel(const ExactImage& source, int channels, const auto& value_at) {
  return {source.size(), [&](int x, int y) {
            Pixel pixel = source.at(x, y);
            for (int c = 0; c < channels; ++c) {
              pixel.at(c) = value_at(x, y, c);
            }
            return pixel;
          }};
}

/// Replaces R, G and B with `value_of(at)`, where `at(right, down)` reads around the pixel.
ExactImage by_neighbourhood(const ExactImage& source, const auto& value_of) {
  return by_channel(source, 3, [&](int x, int y, int c) {
    return value_of(
        [&](int right, int down) { return mirrored_at(source, x + right, y + down).at(c); });
  });
}

ExactImage convolved(const ExactImage& source, const std::vector<double>& weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  const auto along = [&](const ExactImage& input, int right, int down) {
    return by_channel(input, 4, [&](int x, int y, int c) {
      double sum = 0;
      for (int offset = -static_cast<int>(weights.size() / 2); const double weight : weights) {
        sum += weight * mirrored_at(input, x + (offset * right), y + (offset * down)).at(c);
        ++offset;
      }
      return sum / total;
    });
  };
  return along(along(source, 1, 0), 0, 1);
}

ExactImage blurred(const ExactImage& source, Arguments a) {
  const int radius = static_cast<int>(a[0]) / 2;
  const double sigma = a[1] > 0 ? a[1] : (0.3 * (radius - 1)) + 0.8;
  std::vector<double> weights;
  for (int i = -radius; i <= radius; ++i) {
    weights.push_back(std::exp(-i * i / (2 * sigma * sigma)));
  }
  return convolved(source, weights);
}

/// The value at `share` of the way through the sorted window, or NaN if the window holds NaN.
ExactImage ranked(const ExactImage& source, double size, double share) {
  const int radius = static_cast<int>(size) / 2;
  std::vector<double> window;
  return by_channel(source, 4, [&](int x, int y, int c) {
    window.clear();
    for (int row = y - radius; row <= y + radius; ++row) {
      for (int column = x - radius; column <= x + radius; ++column) {
        window.push_back(source
                             .at(std::clamp(column, 0, source.size().width - 1),
                                 std::clamp(row, 0, source.size().height - 1))
                             .at(c));
      }
    }
    if (std::ranges::any_of(window, [](double value) { return std::isnan(value); })) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    const auto wanted =
        window.begin() + std::lround(share * static_cast<double>(window.size() - 1));
    std::ranges::nth_element(window, wanted);
    return *wanted;
  });
}

ExactImage bilateral(const ExactImage& source, Arguments a) {
  const int radius = static_cast<int>(a[0]) / 2;
  return by_channel(source, 3, [&](int x, int y, int c) {
    const Pixel& centre = source.at(x, y);
    double sum = 0;
    double total = 0;
    for (int down = -radius; down <= radius; ++down) {
      for (int right = -radius; right <= radius; ++right) {
        const Pixel& other = mirrored_at(source, x + right, y + down);
        const double levels =
            255 * (std::abs(other[0] - centre[0]) + std::abs(other[1] - centre[1]) +
                   std::abs(other[2] - centre[2]));
        const int squared = (right * right) + (down * down);
        if (squared <= radius * radius && std::isfinite(levels)) {
          const double weight =
              std::exp(-(std::pow(levels / a[1], 2) + (squared / (a[2] * a[2]))) / 2);
          sum += weight * other.at(c);
          total += weight;
        }
      }
    }
    return total > 0 ? sum / total : centre.at(c);
  });
}

ExactImage pixelated(const ExactImage& source, int size) {
  const auto [width, height] = source.size();
  const Size blocks{divide_up(width, size), divide_up(height, size)};
  const ExactImage means(blocks, [&](int column, int row) {
    Pixel sum{};
    double count = 0;
    for (int y = row * size; y < std::min((row + 1) * size, height); ++y) {
      for (int x = column * size; x < std::min((column + 1) * size, width); ++x) {
        std::ranges::transform(sum, source.at(x, y), sum.begin(), std::plus{});
        ++count;
      }
    }
    return Pixel{sum[0] / count, sum[1] / count, sum[2] / count, sum[3] / count};
  });
  return {source.size(), [&](int x, int y) { return means.at(x / size, y / size); }};
}

ExactImage gradient(const ExactImage& source, Arguments a) {
  return by_neighbourhood(source, [&](const auto& at) {
    const double gx =
        at(1, -1) + (2 * at(1, 0)) + at(1, 1) - at(-1, -1) - (2 * at(-1, 0)) - at(-1, 1);
    const double gy =
        at(-1, 1) + (2 * at(0, 1)) + at(1, 1) - at(-1, -1) - (2 * at(0, -1)) - at(1, -1);
    return a[0] * std::sqrt((gx * gx) + (gy * gy));
  });
}

double second_derivative(const auto& at) {
  return at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - (4 * at(0, 0));
}

double luma_of(const Pixel& pixel) {
  return (0.299 * pixel[0]) + (0.587 * pixel[1]) + (0.114 * pixel[2]);
}

ExactImage levelled(const ExactImage& source, Arguments a) {
  return by_channel(source, 3, [&](int x, int y, int c) {
    const double luma = luma_of(source.at(x, y));
    const double own = source.at(x, y).at(c);
    const double mixed = a[3] == 1 ? own : luma + (a[3] * (own - luma));
    const double stretched = ((mixed - 0.5) * a[1]) + 0.5 + (a[0] / 255);
    return std::copysign(std::pow(std::abs(stretched), 1 / a[2]), stretched);
  });
}

ExactImage thresholded(const ExactImage& source, Arguments a) {
  const double level = a[0] / 255;
  const double maximum = a[1] / 255;
  return by_channel(source, 3, [&](int x, int y, int c) {
    const double value = source.at(x, y).at(c);
    const auto by_type = value > level + 1e-12 ? std::array{maximum, 0.0, level, value, 0.0}
                                               : std::array{0.0, maximum, value, 0.0, value};
    return std::isnan(value) ? value : by_type.at(static_cast<std::size_t>(a[2]));
  });
}

Image on_levels(const Image& source, const std::string& spec) {
  return filtered(ExactImage(source), Filter::parse(spec)).to_image();
}

}  // namespace

ExactImage filtered(const ExactImage& source, const Filter& filter, const ExactImage* previous) {
  const Arguments a = filter.values();
  const auto each = [&](const auto& value_at) { return by_channel(source, 3, value_at); };
  const std::map<std::string_view, std::function<ExactImage()>> definitions{
      {"gaussian", [&] { return blurred(source, a); }},
      {"box", [&] { return convolved(source, std::vector(static_cast<std::size_t>(a[0]), 1.0)); }},
      {"median", [&] { return ranked(source, a[0], 0.5); }},
      {"dilate", [&] { return ranked(source, a[0], 1); }},
      {"erode", [&] { return ranked(source, a[0], 0); }},
      {"bilateral", [&] { return bilateral(source, a); }},
      {"pixelate", [&] { return pixelated(source, static_cast<int>(a[0])); }},
      {"sobel", [&] { return gradient(source, a); }},
      {"sharpen",
       [&] {
         return by_neighbourhood(
             source, [&](const auto& at) { return at(0, 0) - (a[0] * second_derivative(at)); });
       }},
      {"laplacian",
       [&] {
         return by_neighbourhood(
             source, [&](const auto& at) { return a[0] * std::abs(second_derivative(at)); });
       }},
      {"levels", [&] { return levelled(source, a); }},
      {"threshold", [&] { return thresholded(source, a); }},
      {"grayscale",
       [&] { return each([&](int x, int y, int /*c*/) { return luma_of(source.at(x, y)); }); }},
      {"invert",
       [&] { return each([&](int x, int y, int c) { return 1 - source.at(x, y).at(c); }); }},
      {"difference", [&] {
         const ExactImage& before = previous != nullptr ? *previous : source;
         return each([&](int x, int y, int c) {
           return a[0] * std::abs(source.at(x, y).at(c) - before.at(x, y).at(c));
         });
       }}};
  const ExactImage whole = definitions.at(filter.name())();
  const Rect region = filter.region().value_or(Rect{.size = source.size()});
  return {source.size(),
          [&](int x, int y) { return (region.contains({x, y}) ? whole : source).at(x, y); }};
}

Image gaussian(const Image& source, int size, double sigma) {
  return on_levels(source, fmt::format("gaussian:size={},sigma={}", size, sigma));
}

Image sobel(const Image& source, double gain) {
  return on_levels(source, fmt::format("sobel:gain={}", gain));
}

Image grayscale(const Image& source) {
  return on_levels(source, "grayscale");
}

Image invert(const Image& source) {
  return on_levels(source, "invert");
}

}  // namespace blitlens::test::reference
