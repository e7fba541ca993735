#include "core/source/remote/protocol.hpp"

#include <limits>
#include <string_view>

#include "core/base/error.hpp"
#include "core/media/io/size_limit.hpp"

namespace blitlens::remote {
namespace {

static_assert(std::atomic<std::uint32_t>::is_always_lock_free, "a lock would not be shared");

int field_within(std::string_view field, std::int32_t value, int lowest, int highest) {
  if (value < lowest || value > highest) {
    throw Error("an image's {} is from {} to {}, not {}", field, lowest, highest, value);
  }
  return value;
}

template <class Enum>
Enum field_up_to(std::string_view field, std::int32_t value, Enum last) {
  return static_cast<Enum>(field_within(field, value, 0, static_cast<int>(last)));
}

PixelFormat checked_pixel_format(const PictureHeader& header) {
  PixelFormat pixel{.layout = field_up_to("layout", header.layout, Layout::bgr),
                    .is_float = header.is_float != 0};
  pixel.depth = field_within("depth", header.depth, 8, pixel.is_float ? 32 : 16);
  const bool has_whole_samples = pixel.depth % (pixel.is_float ? 16 : 8) == 0;
  if (pixel.layout == Layout::gbr || (pixel.has_chroma() ? pixel.is_float : !has_whole_samples)) {
    throw Error("an image cannot be {}", describe(pixel));
  }
  if (pixel.has_chroma()) {
    pixel.subsampling = {2, 2};
  }
  if (pixel.layout == Layout::semi_planar) {
    pixel.shift = (8 * pixel.sample_bytes()) - pixel.depth;
  }
  return pixel;
}

}  // namespace

PictureHeader header_of(const PictureFormat& format, const Presentation& presentation) {
  const auto number = [](auto value) { return static_cast<std::int32_t>(value); };
  const Colour& colour = format.colour;
  return {.number = presentation.number,
          .time = presentation.time.count(),
          .duration = presentation.duration.count(),
          .width = format.size.width,
          .height = format.size.height,
          .layout = number(format.pixel.layout),
          .depth = format.pixel.depth,
          .is_float = number(format.pixel.is_float),
          .matrix = number(colour.matrix),
          .range = number(colour.range),
          .siting = number(colour.siting),
          .transfer = number(colour.transfer),
          .primaries = number(colour.primaries),
          .peak_nits = colour.peak_nits,
          .has_srgb_curve = number(colour.has_srgb_curve),
          .icc_bytes = colour.icc_profile ? number(colour.icc_profile.bytes->size()) : 0,
          .transpose = number(presentation.orientation.transpose),
          .flip_x = number(presentation.orientation.flip_x),
          .flip_y = number(presentation.orientation.flip_y),
          .aspect_width = presentation.pixel_aspect.numerator,
          .aspect_height = presentation.pixel_aspect.denominator};
}

PictureFormat checked_format(const PictureHeader& header) {
  const Size size{field_within("width", header.width, 1, longest_side),
                  field_within("height", header.height, 1, longest_side)};
  check_size(size);
  field_within("ICC profile size", header.icc_bytes, 0, largest_icc_profile);
  return {checked_pixel_format(header),
          size,
          {.matrix = field_up_to("matrix", header.matrix, Matrix::ictcp),
           .range = field_up_to("range", header.range, Range::full),
           .siting = field_up_to("chroma siting", header.siting, Siting::bottom),
           .transfer = field_up_to("transfer", header.transfer, Transfer::linear),
           .primaries = field_up_to("set of primaries", header.primaries, Primaries::p3),
           .peak_nits = field_within("peak in nits", header.peak_nits, 1, 10000),
           .has_srgb_curve = header.has_srgb_curve != 0}};
}

Presentation checked_presentation(const PictureHeader& header) {
  constexpr int most = std::numeric_limits<int>::max();
  return {.number = header.number,
          .time = Duration(header.time),
          .duration = Duration(header.duration),
          .orientation = {header.transpose != 0, header.flip_x != 0, header.flip_y != 0},
          .pixel_aspect = {field_within("pixel aspect", header.aspect_width, 1, most),
                           field_within("pixel aspect", header.aspect_height, 1, most)}};
}

}  // namespace blitlens::remote
