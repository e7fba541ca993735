#include "core/compare/common_format.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/filters/display_transform.hpp"
#include "core/media/encode/sample_format.hpp"

namespace blitlens {
namespace {

/// One of the two pictures, while their common format is worked out.
struct ComparedPicture {
  char name;
  PictureFormat format;
  Presentation presentation;
  bool has_transfer_tag;
  bool has_alpha;  ///< in the file, and not only since it was repacked to RGBA
  Orientation turn{};

  ComparedPicture(char letter, const Frame& frame)
      : name(letter),
        format(frame.format()),
        presentation(frame.presentation),
        has_transfer_tag(frame.coding.codes.transfer != ColourCodes::unspecified ||
                         format.colour.transfer != Transfer::sdr),
        has_alpha(samples_of_source(frame).has_alpha) {
    format.colour.isolated.reset();
    if (format.pixel.is_packed() || format.pixel.is_float) {
      format.colour.range = Range::full;
    }
  }

  Size size() const { return turn.upright(format.size); }
  Size subsampling() const { return turn.upright(format.pixel.subsampling); }
  bool is_grey() const { return format.pixel.layout == Layout::grey; }
  /// The width over the height, as the picture is shown.
  double shape() const {
    const double stored =
        presentation.pixel_aspect.value() * format.size.width / format.size.height;
    return turn.transpose ? 1 / stored : stored;
  }
};

/// An encoder often drops or adds colour tags without changing the samples.
void fill_missing_tags(ComparedPicture& picture, const ComparedPicture& other) {
  Colour& colour = picture.format.colour;
  const Colour& tagged = other.format.colour;
  const PixelFormat& pixel = picture.format.pixel;
  const PixelFormat& other_pixel = other.format.pixel;
  if (pixel.is_rgb() != other_pixel.is_rgb()) {
    return;
  }
  if (colour.matrix_is_assumed && other_pixel.has_chroma()) {
    colour.matrix = tagged.matrix;
  }
  if (colour.icc_profile) {
    return;
  }
  // An untagged picture with fewer bits than an HDR one has most likely been tone-mapped.
  if (!picture.has_transfer_tag &&
      (tagged.transfer == Transfer::sdr || (pixel.depth >= other_pixel.depth && pixel.depth > 8))) {
    colour.transfer = tagged.transfer;
    colour.has_srgb_curve = tagged.has_srgb_curve;
  }
  if (colour.transfer == tagged.transfer && colour.primaries == Primaries::unknown) {
    colour.primaries = tagged.primaries;
    colour.icc_profile = tagged.icc_profile;
  }
}

/// What the display does to the picture's values. Null if it shows them as they are.
DisplayTable display_table_of(const ComparedPicture& picture, bool is_luma_alone) {
  Colour colour = picture.format.colour;
  colour.peak_nits = Colour::assumed_peak_nits;  // the peak says nothing about what a value means
  return display_table({is_luma_alone ? grey16 : rgba16, colour}, {});
}

bool mean_the_same_colours(const ComparedPicture& a, const ComparedPicture& b) {
  const bool is_luma_alone = a.is_grey() || b.is_grey();
  const DisplayTable of_a = display_table_of(a, is_luma_alone);
  const DisplayTable of_b = display_table_of(b, is_luma_alone);
  return of_a == of_b || (of_a && of_b && *of_a == *of_b);
}

/// The layout, subsampling and depth that lose nothing of either picture.
PixelFormat common_pixel(const ComparedPicture& a, const ComparedPicture& b, bool is_as_shown) {
  const PixelFormat& of_a = a.format.pixel;
  const PixelFormat& of_b = b.format.pixel;
  PixelFormat pixel{.layout = Layout::planar,
                    .depth = std::min(std::max(of_a.depth, of_b.depth), 16)};
  if (is_as_shown || of_a.is_rgb() || of_b.is_rgb()) {
    pixel.layout = Layout::gbr;
  } else if (a.is_grey() || b.is_grey()) {
    pixel.layout = Layout::grey;
  } else {
    pixel.subsampling = {std::min(a.subsampling().width, b.subsampling().width),
                         std::min(a.subsampling().height, b.subsampling().height)};
  }
  if (!is_as_shown && (of_a.is_float || of_b.is_float)) {
    pixel.is_float = true;
    pixel.depth = 32;
  }
  pixel.has_alpha_plane = a.has_alpha && b.has_alpha;
  return pixel;
}

bool has_samples_of(const ComparedPicture& picture, const PixelFormat& pixel) {
  const PixelFormat& own = picture.format.pixel;
  return own.is_rgb() == pixel.is_rgb() && own.is_float == pixel.is_float &&
         picture.subsampling() == pixel.subsampling;
}

/// Whether the picture has to be converted whatever the common matrix and range are.
bool differs_in_geometry(const ComparedPicture& picture, const PictureFormat& common) {
  return picture.turn != Orientation{} || picture.size() != common.size ||
         !has_samples_of(picture, common.pixel);
}

Colour common_colour(const ComparedPicture& a, const ComparedPicture& b,
                     const PictureFormat& common) {
  const bool converts_a = differs_in_geometry(a, common);
  const bool converts_b = differs_in_geometry(b, common);
  Colour colour = (converts_a && !converts_b ? b : a).format.colour;
  if (!common.pixel.has_chroma() &&
      (converts_a || converts_b || a.format.colour.range != b.format.colour.range)) {
    colour.range = Range::full;
  }
  return colour;
}

std::string describe_samples(PixelFormat pixel) {
  pixel.layout = pixel.is_rgb() ? Layout::gbr : pixel.layout;
  pixel.has_alpha_plane = false;
  return describe(pixel);
}

/// Works out one side's conversion, and appends its description.
CommonFormat::Side side_for(const ComparedPicture& picture, const ComparedPicture& other,
                            const PictureFormat& common, bool is_as_shown,
                            std::vector<std::string>& description) {
  const auto& [pixel, stored_size, colour] = picture.format;
  bool converts = false;
  const auto note = [&](bool needs_conversion, const std::string& text) {
    converts = converts || needs_conversion;
    description.push_back(fmt::format("{} is {}", picture.name, text));
  };

  if (picture.turn != Orientation{}) {
    note(true, "turned upright");
  }
  const Size size = picture.size();
  if (size != common.size) {
    const bool is_stretched = std::abs((picture.shape() / other.shape()) - 1) > 0.02;
    note(true,
         fmt::format("scaled from {}x{} to {}x{}{}", size.width, size.height, common.size.width,
                     common.size.height, is_stretched ? ", which changes its shape" : ""));
  }
  if (!has_samples_of(picture, common.pixel)) {
    note(true, fmt::format("converted from {} to {}", describe_samples(pixel),
                           describe_samples(common.pixel)));
  } else if (!pixel.is_float && pixel.depth != common.pixel.depth) {
    // The metrics shift the shallower samples themselves, which is right only in limited range.
    note(common.colour.range == Range::full,
         fmt::format("widened from {} to {} bits", pixel.depth, common.pixel.depth));
  }
  if (pixel.is_rgb() == common.pixel.is_rgb() && colour.range != common.colour.range) {
    note(true, fmt::format("converted from {} to {} range", name(colour.range),
                           name(common.colour.range)));
  }
  if (common.pixel.has_chroma() && colour.matrix != common.colour.matrix) {
    note(true, fmt::format("converted from the {} to the {} matrix", name(colour.matrix),
                           name(common.colour.matrix)));
  }
  const bool shows = is_as_shown && display_table_of(picture, picture.is_grey()) != nullptr;
  if (shows) {
    note(true, colour.is_tone_mapped() ? fmt::format("tone-mapped from {} to sRGB, as it is shown",
                                                     name(colour.transfer))
                                       : "converted to sRGB, as it is shown");
  }

  CommonFormat::Side side{picture.format};
  if (!converts) {
    return side;
  }
  CommonFormat::Conversion& conversion =
      side.conversion.emplace(CommonFormat::Conversion{picture.turn, common, shows});
  const bool mixes_ictcp =
      colour.matrix != common.colour.matrix &&
      (colour.matrix == Matrix::ictcp || common.colour.matrix == Matrix::ictcp);
  if (common.pixel.has_chroma() && has_samples_of(picture, common.pixel) && size == common.size &&
      !mixes_ictcp) {
    conversion.precision = Precision::floats_with_repeated_chroma;
    side.source.colour.has_field_chroma = false;  // each row of chroma stays the row that it is
  }
  return side;
}

}  // namespace

CommonFormat common_format(const Frame& frame_a, const Frame& frame_b) {
  ComparedPicture a('A', frame_a);
  ComparedPicture b('B', frame_b);
  fill_missing_tags(b, a);
  fill_missing_tags(a, b);
  if (a.presentation.orientation != b.presentation.orientation) {
    a.turn = a.presentation.orientation;
    b.turn = b.presentation.orientation;
  }
  const bool is_as_shown = !mean_the_same_colours(a, b);
  PictureFormat common{common_pixel(a, b, is_as_shown),
                       b.size().area() > a.size().area() ? b.size() : a.size()};

  CommonFormat result;
  for (auto [picture, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    PixelFormat& pixel = picture->format.pixel;
    if (picture->has_alpha && !common.pixel.has_alpha()) {
      result.description.push_back(
          fmt::format("Only {} has alpha, which is left out", picture->name));
    }
    if (pixel.has_chroma() && common.pixel.layout == Layout::grey) {
      result.description.push_back(
          fmt::format("Only luma is compared, since {} is grey", other->name));
      pixel = {.layout = Layout::grey, .depth = pixel.depth, .shift = pixel.shift};
    }
  }
  common.colour = common_colour(a, b, common);
  if (is_as_shown) {
    common.colour.range = Range::full;
  }
  result.sides[0] = side_for(a, b, common, is_as_shown, result.description);
  result.sides[1] = side_for(b, a, common, is_as_shown, result.description);
  result.planes = common.pixel.is_rgb() ? "rgb" : "y";
  result.planes += common.pixel.has_chroma() ? "uv" : "";
  result.planes += common.pixel.has_alpha() ? "a" : "";
  return result;
}

}  // namespace blitlens
