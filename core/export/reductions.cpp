#include "core/export/reductions.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <opencv2/core.hpp>

#include "core/image/mat.hpp"

namespace blitlens {
namespace {

std::string depth_text(const SampleFormat& samples) {
  return fmt::format("{}-bit {}", samples.depth, samples.is_float ? "floats" : "samples");
}

std::string chroma_text(const SampleFormat& samples) {
  if (samples.model != ColourModel::yuv) {
    return samples.model == ColourModel::rgb ? "RGB" : "grey";
  }
  if (samples.subsampling == Size{4, 4}) {
    return "YUV 4:1:0";
  }
  const int first_row = 4 / samples.subsampling.width;
  return fmt::format("YUV 4:{}:{}", first_row, samples.subsampling.height == 1 ? first_row : 0);
}

std::string_view signal_text(Transfer transfer) {
  constexpr std::array names{"SDR", "PQ HDR", "HLG HDR", "linear light"};
  return names.at(static_cast<std::size_t>(transfer));
}

/// Whether every pixel is opaque, or else wholly transparent if `may_be_clear`.
bool is_opaque(const HostPicture& picture, bool may_be_clear) {
  const PixelFormat& pixel = picture.format.pixel;
  const bool is_packed = pixel.is_packed();
  cv::Mat plane = as_mat(picture, is_packed ? 0 : alpha_plane);
  if (plane.depth() == CV_16F) {
    plane.convertTo(plane, CV_32F);  // OpenCV does not add half floats
  }
  const int channel = is_packed ? 3 : 0;
  auto counted = static_cast<double>(plane.total());
  if (may_be_clear) {
    cv::Mat alpha;
    cv::extractChannel(plane, alpha, channel);
    counted = cv::countNonZero(alpha);
  }
  const double opaque = pixel.is_float ? 1 : ((1 << pixel.depth) - 1) << pixel.shift;
  return cv::sum(plane)[channel] == opaque * counted;
}

/// Compares one frame with the stream that it goes into.
class Reductions {
 public:
  Reductions(const FilteredFrame& filtered, const StreamSource& source, const StreamShape& shape,
             const Encoding& encoding)
      : filtered_(filtered),
        source_(source),
        shape_(shape),
        encoding_(encoding),
        own_(samples_of_source(filtered.frame)),
        stored_(filtered.frame.format().colour),
        encoded_(shape.encoded.samples) {}

  std::vector<std::string> notices() && {
    compare_signal();
    compare_depth();
    compare_chroma();
    compare_split_chroma();
    compare_aspect();
    compare_tags();
    compare_scan();
    check_playability();
    return std::move(notices_);
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    notices_.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  std::string_view codec() const { return encoding_.codec->title; }
  bool is_images() const { return encoding_.type->timing == Timing::none; }
  bool is_gif() const { return encoding_.codec->compression == Compression::palette; }
  bool is_cut_by_kernel() const { return own_.depth > 8 && filtered_.result.pixel == rgba8; }

  void compare_signal() {
    const Transfer from = stored_.isolated ? Transfer::sdr : stored_.transfer;
    const Transfer to = shape_.format.colour.transfer;
    if (from != to && to != Transfer::sdr) {
      add("frames of {} are tagged as {} like the first, and will look wrong; tone mapping makes "
          "them all SDR",
          signal_text(from), signal_text(to));
    } else if (from != to) {
      add("{} is {}{}", signal_text(from),
          from == Transfer::linear ? "converted to sRGB, which clips any value above 1"
                                   : "tone-mapped to SDR",
          filtered_.result.colour.transfer != from ? ", since a kernel takes 8-bit pixels" : "");
    } else if (shape_.hdr.is_dynamic) {
      add("the Dolby Vision or HDR10+ metadata is left out; the {} picture is kept",
          signal_text(to));
    } else if (shape_.is_displayed && !encoding_.options.has_display_settings()) {
      add("the colours are converted to sRGB, which clips any that lie outside it");
    }
    if (stored_.matrix == Matrix::ictcp && own_.model == ColourModel::yuv &&
        encoded_.model == ColourModel::yuv && shape_.format.colour.matrix == Matrix::bt2020) {
      add("ICtCp is converted to the YUV of BT.2020, since its samples are changed");
    }
  }

  void compare_depth() {
    if (is_cut_by_kernel()) {
      add("{} are reduced to 8 bits, since a kernel takes 8-bit pixels", depth_text(own_));
    } else if (own_.precision() > encoded_.precision()) {
      const bool is_clipped =
          own_.is_float && !encoding_.options.has_display_settings() && !shape_.is_displayed;
      add("{} are reduced to {} bits{}{}", depth_text(own_), encoded_.depth,
          is_clipped ? ", which clips any value outside 0 to 1 and makes NaN 0" : "",
          depth_advice());
    } else if (!own_.is_float && encoded_.is_float) {
      add("{} become floats, as fractions of full scale", depth_text(own_));
    } else if (own_.depth < encoded_.depth && !own_.is_float && !encoding_.format &&
               own_.model == encoded_.model) {
      add("{} are scaled up to {} bits, the next depth that {} holds", depth_text(own_),
          encoded_.depth, codec());
    }
  }

  /// Names what would keep the depth, unless the user has asked for the reduction.
  std::string depth_advice() const {
    const EncodingOptions& options = encoding_.options;
    if (encoding_.format || options.has_display_settings() ||
        (options.tone_map && shape_.is_displayed)) {
      return "";
    }
    if (filtered_.samples(source_).precision() <= encoded_.precision() ||
        (!is_images() && encoding_.codec->is_lossless() && !own_.is_float)) {
      return ", like the first frame's";
    }
    const bool may_be_dark = own_.model == ColourModel::grey && encoded_.depth == 8;
    return fmt::format("; {} keeps them{}", own_.is_float ? "TIFF or OpenEXR" : "FFV1",
                       may_be_dark ? ", and a display range makes them visible" : "");
  }

  void compare_chroma() {
    SampleFormat has = filtered_.samples(source_);
    has.subsampling = shape_.turn_for(filtered_.frame).upright(has.subsampling);
    const bool loses_colour = encoded_.model == ColourModel::grey;
    if (has.model != ColourModel::grey && (loses_colour || encoded_.has_less_chroma_than(has))) {
      const bool is_for_players = !encoding_.format && encoding_.codec->has_rate_control();
      add("{} is reduced to {}{}", chroma_text(has), chroma_text(encoded_),
          is_for_players ? ", which players decode; the pixel format yuv444p keeps all chroma"
                         : "");
    }
  }

  void compare_split_chroma() {
    if (!encoding_.is_exact() || encoded_.model != ColourModel::yuv ||
        !shape_.splits_chroma_of(filtered_.frame)) {
      return;
    }
    if (encoded_.subsampling != Size{1, 1}) {
      add("the crop cuts through chroma samples, so they are resampled; the pixel format yuv444p "
          "keeps them");
    } else if (!encoding_.format) {
      const bool needs_four =
          filtered_.frame.format().has_field_chroma() || own_.has_quarter_chroma();
      add("the crop cuts through chroma samples, so {0} is stored as YUV 4:4:4; a crop whose "
          "numbers are all {1} keeps {0}",
          chroma_text(own_), needs_four ? "multiples of 4" : "even");
    }
  }

  void compare_aspect() {
    if (!is_gif()) {
      return;
    }
    const Presentation& shown = filtered_.frame.presentation;
    const Size area = shape_.area_of(filtered_.frame).size;
    const double stored_shape = shown.pixel_aspect.value() * area.width / area.height;
    const double shape = shown.orientation.transpose ? 1 / stored_shape : stored_shape;
    const auto [width, height] = shape_.size;
    if (!encoding_.options.size && shown.pixel_aspect.value() != 1) {
      add("the picture is stretched to {}x{}, since GIF has square pixels", width, height);
    } else if (encoding_.options.size && std::abs((width / shape) - height) > 2) {
      add("the picture changes its shape, since GIF has square pixels; {}x{:.0f} would keep it",
          width, width / shape);
    }
  }

  void compare_tags() {
    const Colour& colour = shape_.format.colour;
    const std::string_view extension = encoding_.type->extension;
    if (filtered_.result.colour.icc_profile && !shape_.is_displayed &&
        filtered_.result.colour.icc_profile != colour.icc_profile) {
      add("the ICC profile is left out, since {}; tone mapping converts the colours to sRGB",
          encoding_.type->holds_icc_profile() ? "it does not describe the output's pixels"
                                              : fmt::format(".{} has no place for it", extension));
    }

    const std::string_view name = encoding_.codec->name;
    std::vector<std::string> lost;
    if (!shape_.is_linearised &&
        colour.transfer != (name == "exr" ? Transfer::linear : Transfer::sdr)) {
      lost.emplace_back(colour.transfer == Transfer::sdr ? "values that are not linear light"
                                                         : signal_text(colour.transfer));
    }
    if (!colour.icc_profile && !colour.is_tone_mapped() &&
        (colour.primaries == Primaries::bt2020 || colour.primaries == Primaries::p3)) {
      lost.push_back(fmt::format("{} primaries", blitlens::name(colour.primaries)));
    }
    if (encoded_.model == ColourModel::yuv && colour.matrix != assumed_matrix(shape_.size)) {
      lost.push_back(fmt::format("the {} matrix", blitlens::name(colour.matrix)));
    }
    if ((encoded_.model == ColourModel::yuv) == (colour.range == Range::full)) {
      lost.push_back(fmt::format("{} range", blitlens::name(colour.range)));
    }
    // H.264, HEVC and PNG hold the tags themselves, and FFV1 leaves them to the container.
    if (!lost.empty() &&
        (encoding_.codec->holds_floats() || (name == "ffv1" && extension != "mkv"))) {
      add(".{} has no tag for {}, so the samples are kept but readers may show other colours",
          extension, fmt::join(lost, " or "));
    } else if (name == "png" && colour.is_tone_mapped()) {
      add("the {} signal is kept, and looks pale in viewers that ignore PNG's cICP tag; tone "
          "mapping gives SDR",
          signal_text(colour.transfer));
    }
  }

  void compare_scan() {
    const Frame& frame = filtered_.frame;
    if (frame.scan() == Scan::progressive) {
      return;
    }
    if (shape_.scan_of(frame) == Scan::progressive) {
      add("the interlacing is lost, since scaling the height or turning mixes the two fields");
    } else if (is_images() || is_gif()) {
      add("the field order is lost, since {} images have none", codec());
    } else if (encoding_.codec->name == "hevc" || encoding_.codec->name == "vp9") {
      add("interlaced frames are coded as progressive, so players may not deinterlace them; H.264 "
          "and FFV1 keep the interlacing");
    } else if (shape_.scan == Scan::progressive) {
      add("the video is tagged as progressive like its first frame, but has interlaced frames");
    }
  }

  void check_playability() {
    if (encoding_.codec->name == "h264" && !encoding_.format &&
        (encoded_.depth > 8 || encoded_.subsampling != Size{2, 2})) {
      add("H.264 is written as {}, which many players and browsers cannot decode; they all play "
          "the "
          "pixel format yuv420p{}",
          shape_.encoded.name, shape_.format.colour.is_tone_mapped() ? " with tone mapping" : "");
    }
  }

  const FilteredFrame& filtered_;
  const StreamSource& source_;
  const StreamShape& shape_;
  const Encoding& encoding_;
  const SampleFormat own_;
  const Colour& stored_;
  const SampleFormat& encoded_;
  std::vector<std::string> notices_;
};

}  // namespace

std::vector<std::string> reductions_of(const FilteredFrame& filtered, const StreamSource& source,
                                       const StreamShape& shape, const Encoding& encoding) {
  return Reductions(filtered, source, shape, encoding).notices();
}

std::string alpha_loss_of(const Frame& frame, const StreamShape& shape, const Encoding& encoding) {
  const auto* on_host = std::get_if<HostPicture>(&frame.picture);
  const Codec& codec = *encoding.codec;
  const bool has_alpha = shape.encoded.samples.has_alpha;
  if ((has_alpha && codec.compression != Compression::palette) ||
      !samples_of_source(frame).has_alpha ||
      (on_host != nullptr && is_opaque(*on_host, has_alpha))) {
    return "";
  }
  if (has_alpha) {
    return "each pixel becomes either opaque or transparent, since GIF has nothing in between";
  }
  const bool could_hold_it = std::ranges::any_of(
      formats_of(codec), [](const EncoderFormat& each) { return each.samples.has_alpha; });
  return could_hold_it ? "alpha is left out, since the output's pixel format has none"
                       : fmt::format("alpha is left out, since {} has none; FFV1 and PNG keep it",
                                     codec.title);
}

}  // namespace blitlens
