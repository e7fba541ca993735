#include "tests/support/reference_analyses.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include <fmt/format.h>

#include "tests/support/pictures.hpp"

namespace blitlens::test {
namespace {

double peak_of_format(const PixelFormat& pixel) {
  return pixel.is_float ? 1 : std::ldexp(1, pixel.depth) - 1;
}

std::uint32_t bits_of_value(double value, const PixelFormat& pixel) {
  __extension__ using Half = _Float16;
  if (!pixel.is_float) {
    return static_cast<std::uint32_t>(value) << pixel.shift;
  }
  return pixel.depth == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : std::bit_cast<std::uint16_t>(static_cast<Half>(value));
}

double ssim_of_window(const cv::Mat_<double>& a, const cv::Mat_<double>& b, int left, int top,
                      double peak) {
  double mean_a = 0;
  double mean_b = 0;
  for (int i = 0; i < 64; ++i) {
    mean_a += a(top + (i / 8), left + (i % 8)) / 64;
    mean_b += b(top + (i / 8), left + (i % 8)) / 64;
  }
  double variances = 0;
  double covariance = 0;
  for (int i = 0; i < 64; ++i) {
    const double in_a = a(top + (i / 8), left + (i % 8)) - mean_a;
    const double in_b = b(top + (i / 8), left + (i % 8)) - mean_b;
    variances += ((in_a * in_a) + (in_b * in_b)) / 63;
    covariance += in_a * in_b / 63;
  }
  const double c1 =
      std::pow(0.01 * peak, 2) / 64;  // FFmpeg's is that much smaller than the paper's
  const double c2 = std::pow(0.03 * peak, 2);
  return ((2 * mean_a * mean_b) + c1) * ((2 * covariance) + c2) /
         (((mean_a * mean_a) + (mean_b * mean_b) + c1) * (variances + c2));
}

/// R, G and B from 0 to 255.
std::array<double, 3> scope_levels(const ExactImage::Pixel& pixel, const ValueRange& range) {
  std::array<double, 3> levels{};
  for (std::size_t c = 0; c < 3; ++c) {
    levels.at(c) = 255 * std::clamp((pixel.at(c) - range.low) / (range.high - range.low), 0.0, 1.0);
  }
  return levels;
}

double bt601_luma(const std::array<double, 3>& rgb) {
  return (0.299 * rgb[0]) + (0.587 * rgb[1]) + (0.114 * rgb[2]);
}

}  // namespace

DistortedPair::DistortedPair(const PictureFormat& format, unsigned seed) {
  const PixelFormat& pixel = format.pixel;
  std::mt19937 random(seed);
  std::uniform_real_distribution noise(-0.03, 0.03);
  const double steps = pixel.is_float ? 1024 : peak_of_format(pixel);  // a half float holds these
  const auto stored = [&](double value) {
    return std::round(std::clamp(value, 0.0, 1.0) * steps) / (pixel.is_float ? steps : 1);
  };
  const int count = pixel.layout == Layout::grey ? 1 : 3 + (pixel.has_alpha() ? 1 : 0);
  for (int c = 0; c < count; ++c) {
    const auto [width, height] = format.plane_size(c);
    cv::Mat_<double>& one = original.emplace_back(height, width);
    cv::Mat_<double>& other = distorted.emplace_back(height, width);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const double value =
            0.5 + (0.55 * std::sin((x + (9.0 * c)) / 23) * std::cos(y / 17.0)) + noise(random);
        one(y, x) = stored(value);
        other(y, x) = stored(value + 0.01 + ((c + 1) * noise(random)));
      }
    }
  }
}

Frame frame_of(const ComponentValues& values, const PictureFormat& format, std::size_t padding) {
  const PixelFormat& pixel = format.pixel;
  Frame frame = noise_frame(format, 1, padding);
  const auto& planes = std::get<HostPicture>(frame.picture).planes;
  for (int c = 0; c < std::ssize(values); ++c) {
    int plane = pixel.layout == Layout::gbr ? std::array{2, 0, 1, 3}.at(c) : c;
    int step = 1;
    int first = 0;
    if (pixel.is_packed()) {
      plane = 0;
      step = pixel.packed_channels();
      first = pixel.is_blue_first() ? std::array{2, 1, 0, 3}.at(c) : c;
    } else if (pixel.layout == Layout::semi_planar && c > 0) {
      plane = 1;
      step = 2;
      first = c - 1;
    }
    const std::size_t bytes = pixel.sample_bytes();
    for (int y = 0; y < values[c].rows; ++y) {
      for (int x = 0; x < values[c].cols; ++x) {
        const std::uint32_t bits = bits_of_value(values[c](y, x), pixel);
        std::memcpy(planes.at(plane).row(y) + ((first + (x * step)) * bytes), &bits, bytes);
      }
    }
  }
  return frame;
}

Frame with_reference(Frame frame, const Frame& reference) {
  frame.reference = std::make_shared<Frame>(reference);
  return frame;
}

std::string metrics_mismatch(const Metrics& actual, const Metrics& expected, double decibels,
                             double of_ssim) {
  if (actual.components.size() != expected.components.size()) {
    return fmt::format("{} components, not {}", actual.components.size(),
                       expected.components.size());
  }
  const auto is_near = [](std::optional<double> a, std::optional<double> b, double tolerance) {
    return a && b ? std::abs(*a - *b) <= tolerance : a == b;
  };
  for (std::size_t c = 0; c < actual.components.size(); ++c) {
    const Metrics::Component& is = actual.components[c];
    const Metrics::Component& should = expected.components[c];
    if (is.name != should.name || is.samples != should.samples ||
        !is_near(is.psnr(), should.psnr(), decibels) || !is_near(is.ssim, should.ssim, of_ssim)) {
      return fmt::format("{} has {} dB and an SSIM of {}, but {} should have {} dB and {}", is.name,
                         is.psnr().value_or(INFINITY), is.ssim.value_or(NAN), should.name,
                         should.psnr().value_or(INFINITY), should.ssim.value_or(NAN));
    }
  }
  return {};
}

Metrics reference::metrics(const ComponentValues& one, const ComponentValues& other,
                           const PixelFormat& pixel) {
  const double peak = peak_of_format(pixel);
  Metrics result;
  for (std::size_t c = 0; c < std::min(one.size(), other.size()); ++c) {
    const cv::Mat_<double>& a = one[c];
    const cv::Mat_<double>& b = other[c];
    Metrics::Component component{std::string_view(pixel.is_rgb() ? "rgba" : "yuva").at(c),
                                 a.total()};
    double ssim = 0;
    int windows = 0;
    for (int y = 0; y < a.rows; ++y) {
      for (int x = 0; x < a.cols; ++x) {
        component.mean_squared_error +=
            std::pow((a(y, x) - b(y, x)) / peak, 2) / static_cast<double>(a.total());
        if (c < 3 && x % 4 == 0 && y % 4 == 0 && x + 8 <= a.cols && y + 8 <= a.rows) {
          ssim += ssim_of_window(a, b, x, y, peak);
          ++windows;
        }
      }
    }
    component.ssim = windows > 0 ? std::optional(ssim / windows) : std::nullopt;
    result.components.push_back(component);
  }
  return result;
}

Waveform reference::waveform(const ExactImage& picture, Orientation orientation, int traces,
                             const ValueRange& range) {
  const Size size = orientation.upright(picture.size());
  Waveform result{traces, std::min(size.width, 384 / traces), range};
  result.counts.resize(Size{traces * result.columns, 256}.area());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point stored = orientation.stored_point({x, y}, picture.size());
      const auto levels = scope_levels(picture.at(stored.x, stored.y), range);
      for (int trace = 0; trace < traces; ++trace) {
        const long column = (trace * result.columns) + (x * result.columns / size.width);
        if (const double level = traces == 1 ? bt601_luma(levels) : levels.at(trace);
            !std::isnan(level)) {
          ++result.counts.at((column * 256) + std::lround(level));
        }
      }
    }
  }
  return result;
}

Vectorscope reference::vectorscope(const ExactImage& picture, const ValueRange& range) {
  Vectorscope result{Matrix::bt601, std::vector<std::uint32_t>(Size{225, 225}.area())};
  for (int y = 0; y < picture.size().height; ++y) {
    for (int x = 0; x < picture.size().width; ++x) {
      const auto levels = scope_levels(picture.at(x, y), range);
      if (const double luma = bt601_luma(levels); !std::isnan(luma)) {
        const long cb = std::lround(112 + (224 * (levels[2] - luma) / 255 / 1.772));
        const long cr = std::lround(112 + (224 * (levels[0] - luma) / 255 / 1.402));
        ++result.counts.at((cr * 225) + cb);
      }
    }
  }
  return result;
}

}  // namespace blitlens::test
