#include "core/filters/conversion.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <opencv2/core.hpp>

#include "core/base/error.hpp"

namespace blitlens {
namespace {

/// Stored values, with the unused low bits counted in.
struct Levels {
  double black;
  double luma_span;
  double neutral;
  double chroma_span;
};

Levels levels_of(const PixelFormat& pixel, Range range) {
  if (pixel.is_float) {
    return {0, 1, 0, 1};
  }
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

double highest_stored(const PixelFormat& pixel) {
  return levels_of(pixel, Range::full).luma_span;
}

using Mixes = std::array<kernels::ChannelMix, 3>;

kernels::ChannelMix mix(double y, double u, double v, double bias) {
  return {static_cast<float>(y), static_cast<float>(u), static_cast<float>(v),
          static_cast<float>(bias)};
}

Mixes mixes_to_isolate(Yuv component, const PixelFormat& pixel) {
  const double gain = 255 / highest_stored(pixel);
  const auto share = [&](Yuv each) { return each == component ? gain : 0; };
  const kernels::ChannelMix grey = pixel.layout == Layout::grey && component != Yuv::y
                                       ? mix(0, 0, 0, 128)
                                       : mix(share(Yuv::y), share(Yuv::u), share(Yuv::v), 0);
  return {grey, grey, grey};
}

Mixes mixes_for(const PixelFormat& pixel, const Colour& colour) {
  if (colour.isolated) {
    return mixes_to_isolate(*colour.isolated, pixel);
  }
  const Levels levels = levels_of(pixel, colour.range);
  const double gain = 255 / levels.luma_span;
  const double lift = -levels.black * gain;
  if (pixel.layout == Layout::gbr) {
    return {mix(0, 0, gain, lift), mix(gain, 0, 0, lift), mix(0, gain, 0, lift)};
  }
  const bool is_ycgco = colour.matrix == Matrix::ycgco;
  const double chroma_span = is_ycgco ? levels.luma_span : levels.chroma_span;
  const double chroma_gain = pixel.layout == Layout::grey ? 0 : 255 / chroma_span;
  const auto channel = [&](double u, double v) {
    return mix(gain, u * chroma_gain, v * chroma_gain,
               lift - (levels.neutral * (u + v) * chroma_gain));
  };
  if (is_ycgco) {
    return {channel(-1, 1), channel(1, 0), channel(-1, -1)};
  }
  if (colour.matrix == Matrix::ictcp) {  // gives L'M'S', by the inverse of BT.2100's matrices
    if (colour.transfer == Transfer::hlg) {
      return {channel(0.0157185801, 0.2095810681), channel(-0.0157185801, -0.2095810681),
              channel(1.0212710798, -0.6052744910)};
    }
    return {channel(0.0086090370, 0.1110296250), channel(-0.0086090370, -0.1110296250),
            channel(0.5600313357, -0.3206271750)};
  }
  const auto [red, blue] = luma_shares(colour.matrix);
  const double green = 1 - red - blue;
  return {channel(0, 2 * (1 - red)),
          channel(-2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green),
          channel(2 * (1 - blue), 0)};
}

/// The inverse of `mixes_for`, which gives code values without their shift.
std::array<kernels::ComponentMix, 3> component_mixes_for(PixelFormat pixel, Colour colour) {
  pixel.shift = 0;
  colour.isolated.reset();
  const auto [r, g, b] = mixes_for(pixel, colour);
  const cv::Matx33d shares = cv::Matx33d(r.y, r.u, r.v, g.y, g.u, g.v, b.y, b.u, b.v).inv();
  const Levels levels = levels_of(pixel, colour.range);
  const auto component = [&](int row, double of_black) {
    return kernels::ComponentMix{static_cast<float>(shares(row, 0)),
                                 static_cast<float>(shares(row, 1)),
                                 static_cast<float>(shares(row, 2)), static_cast<float>(of_black)};
  };
  return {component(0, levels.black), component(1, levels.neutral), component(2, levels.neutral)};
}

kernels::Footprint footprint_of(int subsampling, double site) {
  kernels::Footprint footprint{.step = subsampling};
  if (subsampling == kernels::footprint_length) {
    std::ranges::fill(footprint.weights, 1.0F / static_cast<float>(subsampling));
    return footprint;
  }
  const double begin = (site * (subsampling - 1)) - (subsampling / 2.0);
  const auto within = [&](double x) { return std::clamp(x, begin, begin + subsampling); };
  for (double pixel = -1; float& weight : footprint.weights) {
    weight = static_cast<float>((within(pixel + 0.5) - within(pixel - 0.5)) / subsampling);
    ++pixel;
  }
  return footprint;
}

}  // namespace

kernels::Conversion conversion_for(const PictureFormat& format) {
  const PixelFormat& pixel = format.pixel;
  const auto [red, green, blue] = mixes_for(pixel, format.colour);
  const Size chroma = format.chroma_size();
  const Site site = site_of(format.colour.siting);
  return {
      .width = format.size.width,
      .chroma_step = pixel.layout == Layout::semi_planar ? 2 : 1,
      .across = chroma_axis(chroma.width, pixel.subsampling.width, site.x),
      .down = chroma_axis(chroma.height, pixel.subsampling.height, site.y),
      .has_field_chroma = format.has_field_chroma() ? 1 : 0,
      .red = red,
      .green = green,
      .blue = blue,
      .alpha_gain = pixel.has_alpha_plane ? static_cast<float>(255 / highest_stored(pixel)) : 0};
}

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
    case Matrix::ycgco:  // these two have no such shares
    case Matrix::ictcp:
    case Matrix::bt709:
      break;
  }
  return {0.2126, 0.0722};
}

LinearMap map_from_samples(const PictureFormat& format) {
  const Levels levels = levels_of(format.pixel, format.colour.range);
  return {1 / levels.luma_span, -levels.black / levels.luma_span};
}

LinearMap map_to_codes(PictureFormat format) {
  format.pixel.shift = 0;
  const Levels levels = levels_of(format.pixel, format.colour.range);
  return {levels.luma_span, levels.black};
}

kernels::YuvConversion yuv_conversion_for(Size source, const PictureFormat& target) {
  const auto& [pixel, size, colour] = target;
  if (size.width < source.width || size.height < source.height) {
    throw Error("a {}x{} picture does not fit into {}x{}", source.width, source.height, size.width,
                size.height);
  }
  const auto [y, u, v] = pixel.has_chroma() ? component_mixes_for(pixel, colour)
                                            : std::array<kernels::ComponentMix, 3>{};
  const Site site = site_of(target.has_field_chroma() ? Siting::left : colour.siting);
  return {
      .width = size.width,
      .height = size.height,
      .chroma_step = pixel.layout == Layout::semi_planar ? 2 : 1,
      .storage = {pixel.sample_bytes(), pixel.is_float ? 1 : (1 << pixel.depth) - 1, pixel.shift},
      .across = footprint_of(pixel.subsampling.width, site.x),
      .down = footprint_of(pixel.subsampling.height, site.y),
      .has_field_chroma = target.has_field_chroma() ? 1 : 0,
      .y = y,
      .u = u,
      .v = v};
}

}  // namespace blitlens
