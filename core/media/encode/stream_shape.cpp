#include "core/media/encode/stream_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/filters/display_transform.hpp"
#include "core/image/crop.hpp"
#include "core/image/region.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/input.hpp"
#include "core/media/io/size_limit.hpp"

namespace blitlens {
namespace {

/// Where chroma lies once the planes have been turned. H.273 has no site on the right, so the
/// centre stands in for it.
Siting siting_after(Orientation turn, Siting siting) {
  // In half luma samples from the top left, in the order of Siting.
  constexpr std::array<Point, 6> sites{{{0, 1}, {1, 1}, {0, 0}, {1, 0}, {0, 2}, {1, 2}}};
  const Point stored = sites.at(static_cast<std::size_t>(siting));
  const auto [x, y] = turn.transpose ? Point{stored.y, stored.x} : stored;
  const Point turned{std::min(turn.flip_x ? 2 - x : x, 1), turn.flip_y ? 2 - y : y};
  return static_cast<Siting>(std::ranges::find(sites, turned) - sites.begin());
}

bool is_displayed(const WorkingFormat& result, const Encoding& encoding) {
  const EncodingOptions& options = encoding.options;
  // Linear light in floats has no upper limit, and integers have too few steps for its shadows.
  const bool takes_floats =
      encoding.format ? encoding.format->samples.is_float : encoding.codec->holds_floats();
  const bool needs_curve =
      result.pixel.is_float && result.colour.transfer == Transfer::linear && !takes_floats;
  // GIF and JPEG have no colour tags, but JPEG may have an ICC profile.
  const Compression compression = encoding.codec->compression;
  const bool needs_srgb = compression == Compression::palette ||
                          (compression == Compression::jpeg &&
                           (!result.colour.icc_profile || result.colour.transfer != Transfer::sdr));
  return options.has_display_settings() || needs_curve ||
         ((options.tone_map || needs_srgb) && display_table(result, {}) != nullptr &&
          (!result.pixel.is_float || result.colour.transfer != Transfer::sdr));
}

/// The samples of the picture as it is shown.
SampleFormat displayed_samples(const SampleFormat& values, const EncodingOptions& options) {
  // NaN and infinity are marked in colour.
  const bool stays_grey = values.model == ColourModel::grey && !values.is_float &&
                          options.display.colormap == Colormap::gray;
  return {.model = stays_grey ? ColourModel::grey : ColourModel::rgb,
          .depth = options.has_display_settings() || options.tone_map ? 8 : 16,
          .has_alpha = values.has_alpha};
}

/// The samples to aim for in H.264, HEVC and VP9. YUV video keeps its own. Everything else becomes
/// 4:2:0, which is what players decode.
SampleFormat playable_samples(SampleFormat wanted, const Codec& codec, bool is_hdr, bool is_jpeg) {
  if (wanted.has_alpha && codec.name == "vp9" && !is_hdr) {
    return webm_alpha_samples;
  }
  wanted.has_alpha = false;
  const bool is_hevc = codec.name == "hevc";
  const bool is_deep = wanted.depth > 8;
  if (wanted.model == ColourModel::grey && is_deep && is_hevc) {
    return wanted;
  }
  if (wanted.model != ColourModel::yuv) {
    return {ColourModel::yuv, {2, 2}, is_deep && (is_hevc || is_hdr) ? 10 : 8};
  }
  if (is_jpeg || (wanted.subsampling != Size{1, 1} && wanted.subsampling != Size{2, 1})) {
    wanted.subsampling = {2, 2};
  }
  return wanted;
}

bool has_only_regions(const FilterChain& filters) {
  return std::ranges::all_of(filters, [](const Filter& each) { return each.region().has_value(); });
}

EncoderFormat default_format(const FilteredFrame& first, const StreamSource& source,
                             const Encoding& encoding, const StreamShape& shape) {
  const Codec& codec = *encoding.codec;
  const Orientation turn = shape.turn_for(first.frame);
  SampleFormat wanted = first.samples(source);
  if (shape.is_displayed) {
    wanted = displayed_samples(wanted, encoding.options);
  }
  if (encoding.is_exact() && shape.splits_chroma_of(first.frame)) {
    wanted.subsampling = {1, 1};
  }
  if (codec.has_rate_control()) {
    wanted = playable_samples(
        wanted, codec, first.result.colour.is_tone_mapped() && !shape.is_displayed, source.is_jpeg);
  } else {
    wanted.subsampling = turn.upright(wanted.subsampling);
  }
  if (codec.compression == Compression::jpeg && first.frame.scan() != Scan::progressive) {
    wanted.subsampling = {1, 1};  // or else the two fields would share their chroma
  }
  std::vector<EncoderFormat> formats = formats_of(codec);
  if (formats.empty()) {
    throw Error("this FFmpeg was built without {}", codec.software);
  }
  // Chroma that is made anew deserves more than a quarter of the resolution.
  if ((first.is_filtered && !has_only_regions(source.filters)) ||
      turn.upright(shape.area_of(first.frame).size) != shape.size) {
    std::erase_if(formats,
                  [](const EncoderFormat& each) { return each.samples.has_quarter_chroma(); });
  }
  return nearest_format(formats, wanted);
}

/// Whether a profile can describe samples of this model. Bytes 16 to 19 name its colour space.
bool fits_model(const IccProfile& profile, ColourModel model) {
  const std::string_view space = model == ColourModel::grey ? "GRAY" : "RGB ";
  return profile && profile.bytes->size() >= 20 &&
         std::equal(space.begin(), space.end(), profile.bytes->begin() + 16);
}

/// The colour description if the frame's own samples are encoded. YUV keeps its matrix and range,
/// and RGB becomes the YUV of HD video, or of UHD video if it has those primaries.
Colour encoded_colour(const FilteredFrame& first, const StreamShape& shape,
                      const Encoding& encoding) {
  const auto& [pixel, size, stored] = first.frame.format();
  const ColourModel model = shape.encoded.samples.model;
  Colour colour = shape.is_displayed ? Colour{.range = Range::full} : first.result.colour;
  if (!encoding.type->holds_icc_profile() || !fits_model(colour.icc_profile, model)) {
    colour.icc_profile = {};
  }
  // An 8-bit kernel may have tone-mapped the picture.
  const bool is_same_signal = !shape.is_displayed && !stored.isolated && !pixel.is_rgb() &&
                              !pixel.is_float && colour.transfer == stored.transfer;
  if (model == ColourModel::yuv && encoding.codec->compression == Compression::jpeg) {
    colour.matrix = Matrix::bt601;
    colour.range = Range::full;
    colour.siting = Siting::centre;
  } else if (model == ColourModel::yuv && is_same_signal) {
    colour.matrix = stored.matrix;
    colour.range = stored.range;
    colour.siting = siting_after(shape.turn_for(first.frame), stored.siting);
  } else if (model == ColourModel::yuv) {
    const bool is_bt2020 = colour.primaries == Primaries::bt2020 || colour.is_tone_mapped();
    colour.matrix = is_bt2020 ? Matrix::bt2020 : Matrix::bt709;
    colour.range = Range::limited;
  } else if (model == ColourModel::grey && is_same_signal && !pixel.has_chroma() &&
             (!first.is_filtered || shape.keeps_yuv) && encoding.type->timing != Timing::none) {
    colour.range = stored.range;
  }
  if (model == ColourModel::grey) {
    colour.matrix = Matrix::bt601;  // so that grey with alpha has the same luma as without
  }
  if (model == ColourModel::yuv &&
      pixel_format_named(encoding.options.pixel_format).starts_with("yuvj")) {
    colour.range = Range::full;
  }
  return colour;
}

/// The description for samples that are made from RGB.
Colour rendered_colour(Colour colour, const SampleFormat& samples, const Codec& codec) {
  if (samples.has_quarter_chroma()) {
    colour.siting = Siting::centre;  // see yuv_conversion_for
  } else if (codec.compression != Compression::jpeg) {
    colour.siting = Siting::left;  // which players assume, whatever the tag
  }
  if (colour.matrix == Matrix::ictcp) {
    colour.matrix = Matrix::bt2020;
  }
  if (samples.model == ColourModel::grey) {
    colour.range = Range::full;
  }
  return colour;
}

/// The file's own codes where they still hold, since they tell more apart than Colour does.
ColourCodes codes_after(const FilteredFrame& first, const StreamShape& shape) {
  // In the order of Matrix, Transfer and Primaries.
  constexpr std::array matrices{AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL,
                                AVCOL_SPC_SMPTE240M, AVCOL_SPC_FCC,   AVCOL_SPC_YCGCO,
                                AVCOL_SPC_ICTCP};
  constexpr std::array transfers{AVCOL_TRC_UNSPECIFIED, AVCOL_TRC_SMPTE2084, AVCOL_TRC_ARIB_STD_B67,
                                 AVCOL_TRC_LINEAR};
  constexpr std::array primaries{AVCOL_PRI_UNSPECIFIED, AVCOL_PRI_SMPTE170M, AVCOL_PRI_BT709,
                                 AVCOL_PRI_BT2020, AVCOL_PRI_SMPTE432};
  const Colour& colour = shape.format.colour;
  const ColourCodes& given = first.frame.coding.codes;
  ColourCodes codes = given;
  if (shape.is_displayed || colour.transfer != first.frame.format().colour.transfer) {
    codes = tone_mapped_codes;
  } else if (colour.transfer != Transfer::sdr ||
             std::ranges::count(transfers, given.transfer) > 0) {
    codes.transfer = transfers.at(static_cast<std::size_t>(colour.transfer));
  }
  if (codes.primaries == ColourCodes::unspecified) {
    codes.primaries = primaries.at(static_cast<std::size_t>(colour.primaries));
  }

  const bool is_synonym = (colour.matrix == Matrix::bt601 && given.matrix == AVCOL_SPC_BT470BG) ||
                          (colour.matrix == Matrix::bt2020 && given.matrix == AVCOL_SPC_BT2020_CL);
  if (const ColourModel model = shape.encoded.samples.model; model != ColourModel::yuv) {
    codes.matrix = model == ColourModel::rgb ? AVCOL_SPC_RGB : AVCOL_SPC_UNSPECIFIED;
  } else {
    codes.matrix = is_synonym ? given.matrix : matrices.at(static_cast<std::size_t>(colour.matrix));
  }
  return codes;
}

HdrMetadata hdr_metadata_for(const Colour& colour, HdrMetadata given) {
  if (!colour.is_tone_mapped()) {
    return {};
  }
  // A library's caller gives only the peak.
  if (!given.mastering_display && !given.light_level && colour.transfer == Transfer::pq &&
      colour.peak_nits != Colour::assumed_peak_nits) {
    given.light_level = {static_cast<std::uint32_t>(colour.peak_nits), 0};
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

/// The size at which a picture of such pixels has square ones, and loses no resolution.
Size with_square_pixels(Size size, Ratio aspect) {
  const auto stretched = [](int length, double factor) {
    return static_cast<int>(
        std::lround(std::min<double>(length * std::max(factor, 1.0), longest_side)));
  };
  return {stretched(size.width, aspect.value()), stretched(size.height, 1 / aspect.value())};
}

/// The size after padding. H.264 and HEVC need whole chroma samples, H.264 in each field, and
/// libx265 needs at least one 16x16 block.
Size padded_for(const Codec& codec, const StreamShape& shape) {
  const bool is_hevc = codec.name == "hevc";
  if (!is_hevc && codec.name != "h264") {
    return shape.size;
  }
  const auto padded = [&](int length, int step) {
    return std::max(step * divide_up(length, step), is_hevc ? 16 : 1);
  };
  const Size block = shape.encoded.samples.subsampling;
  const int fields = is_hevc || shape.scan == Scan::progressive ? 1 : 2;
  return {padded(shape.size.width, block.width), padded(shape.size.height, block.height * fields)};
}

/// Whether to filter YUV so that the samples that the filters leave alone stay exact. That takes
/// floats, so 8-bit video uses the faster RGBA8 kernels if its encoder loses more than they do.
/// If every filter has a region, only the regions are converted, which is faster still.
bool should_keep_yuv(const FilteredFrame& first, const StreamSource& source,
                     const Encoding& encoding) {
  const SampleFormat samples = samples_of_source(first.frame);
  const bool is_confined = has_only_regions(source.filters);
  const bool is_usual =
      !samples.has_quarter_chroma() && first.frame.format().colour.matrix != Matrix::ictcp;
  const bool is_worthwhile =
      is_confined ||
      (is_usual && (samples.depth > 8 || encoding.is_exact()) && !needs_previous(source.filters));
  // Grey in limited range would otherwise be rescaled outside the regions too.
  const bool is_limited_grey = first.frame.format().pixel.layout == Layout::grey &&
                               !samples.is_float &&
                               first.frame.format().colour.range == Range::limited;
  return first.is_filtered && is_worthwhile &&
         (samples.model == ColourModel::yuv || (is_confined && is_limited_grey));
}

}  // namespace

SampleFormat FilteredFrame::samples(const StreamSource& source) const {
  SampleFormat samples = samples_of_source(frame);
  if (frame.format().colour.isolated) {
    samples = {.model = ColourModel::grey, .depth = samples.depth};
  }
  if (samples.model == ColourModel::grey &&
      std::ranges::any_of(source.filters, [](const Filter& each) {
        return each.kernel() != nullptr && !each.region();
      })) {
    samples.model = ColourModel::rgb;  // a user's kernel may add colour
  }
  if (result.pixel == rgba8) {
    samples.depth = 8;
    samples.is_float = false;
  }
  return samples;
}

Rect StreamShape::area_of(const Frame& frame) const {
  const Size stored = frame.format().size;
  if (!crop) {
    return {.size = stored};
  }
  const Orientation& own = frame.presentation.orientation;
  const Size upright = own.upright(stored);
  const auto scaled = [](int start, int length, int from, int to) {
    const auto first = static_cast<int>(av_rescale_rnd(start, to, from, AV_ROUND_DOWN));
    const auto end = static_cast<int>(av_rescale_rnd(start + length, to, from, AV_ROUND_UP));
    return std::pair(first, end - first);
  };
  const auto [x, width] = scaled(crop->x, crop->size.width, uncropped.width, upright.width);
  const auto [y, height] = scaled(crop->y, crop->size.height, uncropped.height, upright.height);
  return stored_rect({x, y, {width, height}}, own, stored);
}

bool StreamShape::splits_chroma_of(const Frame& frame) const {
  return crop && splits_chroma(frame.format(), area_of(frame), turn_for(frame));
}

Orientation StreamShape::turn_for(const Frame& frame) const {
  const Orientation& own = frame.presentation.orientation;
  const bool across = own.flip_x != orientation.flip_x;
  const bool down = own.flip_y != orientation.flip_y;
  return orientation.transpose ? Orientation{!own.transpose, down, across}
                               : Orientation{own.transpose, across, down};
}

Scan StreamShape::scan_of(const Frame& frame) const {
  const Scan own = frame.scan();
  const Orientation turn = turn_for(frame);
  const Rect area = area_of(frame);
  if (own == Scan::progressive || turn.transpose || area.size.height != size.height) {
    return Scan::progressive;
  }
  const int top_row = turn.flip_y ? area.y + size.height - 1 : area.y;
  const bool swaps_fields = top_row % 2 != 0;
  return (own == Scan::top_field_first) != swaps_fields ? Scan::top_field_first
                                                        : Scan::bottom_field_first;
}

bool StreamShape::takes_samples_of(const Frame& frame) const {
  const auto& [pixel, stored_size, colour] = frame.format();
  const SampleFormat has = samples_of_source(frame);
  const SampleFormat& takes = encoded.samples;
  const Orientation turn = turn_for(frame);
  const Range range = pixel.is_packed() || pixel.is_float ? Range::full : colour.range;
  if (is_displayed || colour.isolated || turn.upright(area_of(frame).size) != size ||
      has.is_float != takes.is_float || range != format.colour.range ||
      colour.transfer != format.colour.transfer) {
    return false;
  }
  if (has.model != ColourModel::yuv) {
    return has.model == takes.model || has.model == ColourModel::grey;
  }
  // The chroma of two fields would be mixed by turning the planes.
  const bool is_split = splits_chroma_of(frame);
  const bool mixes_fields = frame.format().has_field_chroma() && turn.transpose && !is_split;
  const Size subsampling = is_split ? Size{1, 1} : turn.upright(has.subsampling);
  return takes.model == ColourModel::yuv && subsampling == takes.subsampling &&
         colour.matrix == format.colour.matrix && !mixes_fields &&
         siting_after(turn, colour.siting) == format.colour.siting;
}

bool StreamShape::needs_colour_tags() const {
  const Colour& colour = format.colour;
  return colour.transfer != Transfer::sdr || colour.primaries == Primaries::bt2020 ||
         colour.primaries == Primaries::p3;
}

StreamShape shape_for(const FilteredFrame& first, const StreamSource& source,
                      const Encoding& encoding) {
  const Frame& frame = first.frame;
  StreamShape shape;
  if (encoding.type->holds_orientation()) {
    shape.orientation = frame.presentation.orientation;
  }
  shape.uncropped = frame.presentation.orientation.upright(frame.format().size);
  if (source.crop && source.crop != Rect{.size = shape.uncropped}) {
    check_crop(*source.crop, shape.uncropped);
    shape.crop = source.crop;
  }
  const Orientation turn = shape.turn_for(frame);
  const Size turned = turn.upright(shape.area_of(frame).size);
  const auto [across, down] = frame.presentation.pixel_aspect;
  shape.size = encoding.options.size ? shape.orientation.upright(*encoding.options.size) : turned;
  shape.pixel_aspect = aspect_after_scaling(
      turn.transpose ? Ratio{down, across} : Ratio{across, down}, turned, shape.size);
  if (encoding.codec->compression == Compression::palette) {
    // Browsers ignore a GIF's pixel aspect.
    const Ratio aspect = std::exchange(shape.pixel_aspect, {});
    shape.size = encoding.options.size.value_or(with_square_pixels(shape.size, aspect));
  } else if (encoding.type->timing != Timing::none) {
    shape.scan = shape.scan_of(frame);
  }

  shape.is_displayed = is_displayed(first.result, encoding);
  shape.is_linearised = shape.is_displayed && encoding.codec->name == "exr";
  shape.encoded =
      encoding.format ? *encoding.format : default_format(first, source, encoding, shape);
  shape.keeps_yuv = should_keep_yuv(first, source, encoding);
  shape.format = {shape.encoded.pixel(), padded_for(*encoding.codec, shape),
                  encoded_colour(first, shape, encoding)};
  shape.keeps_yuv = shape.keeps_yuv && shape.takes_samples_of(frame);
  if (!shape.keeps_yuv && (first.is_filtered || !shape.takes_samples_of(frame))) {
    shape.format.colour =
        rendered_colour(shape.format.colour, shape.encoded.samples, *encoding.codec);
  }
  shape.codes = codes_after(first, shape);
  shape.hdr = hdr_metadata_for(shape.format.colour, source.hdr);
  return shape;
}

std::optional<StreamShape> shape_for_nvenc(StreamShape shape) {
  constexpr auto layouts = std::to_array<EncoderFormat>({{"nv12", {ColourModel::yuv, {2, 2}}},
                                                         {"p010le", {ColourModel::yuv, {2, 2}, 10}},
                                                         {"yuv444p", {ColourModel::yuv}}});
  const auto* found = std::ranges::find(layouts, shape.encoded.samples, &EncoderFormat::samples);
  if (found == layouts.end()) {
    return std::nullopt;
  }
  shape.encoded = *found;
  shape.format.pixel = found->pixel();
  return shape;
}

}  // namespace blitlens
