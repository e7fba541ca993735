#include "core/filters/conversion.hpp"

#include <cmath>

namespace blitlens {
namespace {

/// The shares of red and blue in luma, from ITU-T H.273.
struct LumaShares {
  double red;
  double blue;
};

LumaShares luma_shares(Matrix matrix) {
  switch (matrix) {
    case Matrix::bt601:
      return {0.299, 0.114};
    case Matrix::bt2020:
      return {0.2627, 0.0593};
    case Matrix::smpte240m:
      return {0.212, 0.087};
    case Matrix::fcc:
      return {0.30, 0.11};
    case Matrix::bt709:
      break;
  }
  return {0.2126, 0.0722};
}

/// Stored values, with the unused low bits counted in.
struct Levels {
  double black;
  double luma_span;
  double neutral;
  double chroma_span;
};

Levels levels_of(const PixelFormat& pixel, Range range) {
  const double step = std::ldexp(1, pixel.depth + pixel.shift - 8);  // one 8-bit level
  if (range == Range::limited) {
    return {16 * step, 219 * step, 128 * step, 224 * step};
  }
  const double span = std::ldexp((1 << pixel.depth) - 1, pixel.shift);
  return {0, span, 128 * step, span};
}

/// How far across and down its block of luma samples a chroma sample lies, from 0 to 1.
struct Site {
  double x;
  double y;
};

Site site_of(Siting siting) {
  switch (siting) {
    case Siting::centre:
      return {0.5, 0.5};
    case Siting::top_left:
      return {0, 0};
    case Siting::top:
      return {0.5, 0};
    case Siting::bottom_left:
      return {0, 1};
    case Siting::bottom:
      return {0.5, 1};
    case Siting::left:
      break;
  }
  return {0, 0.5};
}

kernels::ChromaAxis chroma_axis(int samples, int subsampling, double site) {
  return {.last = samples - 1,
          .scale = 1.0F / static_cast<float>(subsampling),
          .offset = static_cast<float>(-site * (subsampling - 1) / subsampling)};
}

}  // namespace

kernels::Conversion conversion_for(const PictureFormat& format) {
  const PixelFormat& pixel = format.pixel;
  const Levels levels = levels_of(pixel, format.colour.range);
  const auto [red, blue] = luma_shares(format.colour.matrix);
  const double green = 1 - red - blue;

  const double luma_gain = 255 / levels.luma_span;
  const double chroma_gain = pixel.layout == Layout::grey ? 0 : 255 / levels.chroma_span;
  const auto channel = [&](double from_u, double from_v) {
    const double u = from_u * chroma_gain;
    const double v = from_v * chroma_gain;
    const double bias = -(levels.black * luma_gain) - (levels.neutral * (u + v));
    return kernels::ChannelMix{static_cast<float>(u), static_cast<float>(v),
                               static_cast<float>(bias)};
  };

  const Size chroma = format.chroma_size();
  const Site site = site_of(format.colour.siting);
  return {.width = format.size.width,
          .sample_bytes = pixel.sample_bytes(),
          .chroma_step = pixel.layout == Layout::semi_planar ? 2 : 1,
          .across = chroma_axis(chroma.width, pixel.subsampling.width, site.x),
          .down = chroma_axis(chroma.height, pixel.subsampling.height, site.y),
          .luma_gain = static_cast<float>(luma_gain),
          .red = channel(0, 2 * (1 - red)),
          .green = channel(-2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green),
          .blue = channel(2 * (1 - blue), 0)};
}

}  // namespace blitlens
