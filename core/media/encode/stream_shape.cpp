#include "core/media/encode/stream_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {
namespace {

/// The YUV colour description to encode with. A YUV source keeps its matrix and range. An RGB,
/// tone-mapped or isolated-channel source gets those of HD video.
Colour yuv_colour_for(const PictureFormat& source) {
  const Colour& colour = source.colour;
  if (source.pixel.is_rgb() || colour.is_tone_mapped() || colour.isolated) {
    return {};
  }
  return {.matrix = colour.matrix, .range = colour.range, .siting = colour.siting};
}

ColourCodes codes_after(const PictureFormat& source, ColourCodes given,
                        const PictureFormat& encoded) {
  constexpr std::array matrices{AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL,
                                AVCOL_SPC_SMPTE240M, AVCOL_SPC_FCC,   AVCOL_SPC_YCGCO};
  if (source.colour.is_tone_mapped()) {
    given = tone_mapped_codes;
  } else if (given.transfer == AVCOL_TRC_SMPTE2084 || given.transfer == AVCOL_TRC_ARIB_STD_B67) {
    given.transfer = AVCOL_TRC_UNSPECIFIED;  // the user has overridden the HDR tag
  }
  if (encoded.pixel.is_rgb()) {
    given.matrix = AVCOL_SPC_RGB;
  } else if (encoded.colour.matrix != Matrix::bt601 || given.matrix != AVCOL_SPC_BT470BG) {
    given.matrix = matrices.at(static_cast<std::size_t>(encoded.colour.matrix));
  }
  return given;
}

/// The pixel aspect ratio that preserves the display aspect ratio after scaling. A difference that
/// comes from rounding to whole pixels is ignored.
Ratio aspect_after_scaling(Ratio aspect, Size from, Size to) {
  const double shape = aspect.value() * from.width / from.height;
  for (const Ratio plain : {aspect, Ratio{}}) {
    const double width = shape * to.height / plain.value();
    if (std::abs(width - to.width) <= std::max(1.0, width / to.height)) {
      return plain;
    }
  }
  const AVRational scaled = av_d2q(shape * to.height / to.width, 4096);  // libx264's limit
  return {scaled.num, scaled.den};
}

/// The size after padding: 4:2:0 needs even dimensions, and libx265 at least one 16x16 block.
Size padded_for(const Codec& codec, Size size) {
  const int least = codec.name == "hevc" ? 16 : 2;
  return {std::max(2 * divide_up(size.width, 2), least),
          std::max(2 * divide_up(size.height, 2), least)};
}

}  // namespace

Orientation StreamShape::turn_for(const Frame& frame) const {
  const Orientation& own = frame.presentation.orientation;
  const bool across = own.flip_x != orientation.flip_x;
  const bool down = own.flip_y != orientation.flip_y;
  return orientation.transpose ? Orientation{!own.transpose, down, across}
                               : Orientation{own.transpose, across, down};
}

bool StreamShape::takes_samples_of(const Frame& frame) const {
  const auto& [pixel, stored, colour] = frame.format();
  return !format.pixel.is_rgb() &&
         (pixel == nv12 || pixel == PixelFormat{Layout::planar, {2, 2}}) && stored == size &&
         turn_for(frame) == Orientation{} && !colour.is_tone_mapped() && !colour.isolated &&
         yuv_colour_for(frame.format()) == format.colour;
}

StreamShape shape_for(const Frame& first, bool is_filtered, const Encoding& encoding) {
  const PictureFormat& source = first.format();
  StreamShape shape;
  if (encoding.type->holds_orientation()) {
    shape.orientation = first.presentation.orientation;
  }
  const Orientation turn = shape.turn_for(first);
  const Size turned = turn.upright(source.size);
  const auto [across, down] = first.presentation.pixel_aspect;
  shape.size = encoding.options.size ? shape.orientation.upright(*encoding.options.size) : turned;
  shape.pixel_aspect = aspect_after_scaling(
      turn.transpose ? Ratio{down, across} : Ratio{across, down}, turned, shape.size);

  if (encoding.codec->is_lossless()) {
    shape.format = {.size = shape.size, .colour = {.range = Range::full}};
    shape.has_alpha = source.pixel.has_alpha();
  } else {
    shape.format = {nv12, padded_for(*encoding.codec, shape.size), yuv_colour_for(source)};
    if (is_filtered || !shape.takes_samples_of(first)) {
      shape.format.colour.siting = Siting::left;  // which players assume, whatever the tag
    }
  }
  shape.codes = codes_after(source, first.coding.codes, shape.format);
  return shape;
}

}  // namespace blitlens
