#include "core/media/encode/encoding.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/base/nearest_name.hpp"
#include "core/base/typed_text.hpp"
#include "core/filters/spec.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/size_limit.hpp"

namespace blitlens {
namespace {

constexpr auto codec_table = std::to_array<Codec>({
    {"h264", "H.264", "libx264", Compression::video, 51, "h264_nvenc"},
    {"hevc", "HEVC", "libx265", Compression::video, 51, "hevc_nvenc"},
    {"ffv1", "FFV1", "ffv1"},
    {"vp9", "VP9", "libvpx-vp9", Compression::video, 63},
    {"gif", "GIF", "gif", Compression::palette},
    {"png", "PNG", "png"},
    {"jpeg", "JPEG", "libjpeg", Compression::jpeg},
    {"tiff", "TIFF", "libtiff"},
    {"exr", "OpenEXR", "exr"},
});

constexpr std::span<const Codec> codecs_from(std::string_view first, std::string_view last) {
  return {std::ranges::find(codec_table, first, &Codec::name),
          std::ranges::find(codec_table, last, &Codec::name) + 1};
}

constexpr auto type_table = std::to_array<FileType>({
    {"mp4", "mp4", Timing::edit_list, codecs_from("h264", "hevc")},
    {"m4v", "mp4", Timing::edit_list, codecs_from("h264", "hevc")},
    {"mov", "mov", Timing::edit_list, codecs_from("h264", "hevc")},
    {"webm", "webm", Timing::timestamps, codecs_from("vp9", "vp9")},
    {"mkv", "matroska", Timing::timestamps, codecs_from("h264", "vp9")},
    {"nut", "nut", Timing::timestamps, codecs_from("h264", "ffv1")},
    {"ts", "mpegts", Timing::timestamps, codecs_from("h264", "hevc")},
    {"avi", "avi", Timing::grid, codecs_from("ffv1", "ffv1")},
    {"h264", "h264", Timing::rate, codecs_from("h264", "h264")},
    {"hevc", "hevc", Timing::rate, codecs_from("hevc", "hevc")},
    {"h265", "hevc", Timing::rate, codecs_from("hevc", "hevc")},
    {"gif", "gif", Timing::centiseconds, codecs_from("gif", "gif")},
    {"png", nullptr, Timing::none, codecs_from("png", "png")},
    {"jpg", nullptr, Timing::none, codecs_from("jpeg", "jpeg")},
    {"jpeg", nullptr, Timing::none, codecs_from("jpeg", "jpeg")},
    {"tif", nullptr, Timing::none, codecs_from("tiff", "tiff")},
    {"tiff", nullptr, Timing::none, codecs_from("tiff", "tiff")},
    {"exr", nullptr, Timing::none, codecs_from("exr", "exr")},
});

/// Lists the extensions of the file types that `fits` accepts, such as ".mkv, .nut or .avi".
std::string extensions_that(const auto& fits) {
  std::vector<std::string_view> fitting;
  for (const FileType& type : type_table) {
    if (fits(type)) {
      fitting.push_back(type.extension);
    }
  }
  const std::string_view last = fitting.back();
  fitting.pop_back();
  return fitting.empty() ? fmt::format(".{}", last)
                         : fmt::format(".{} or .{}", fmt::join(fitting, ", ."), last);
}

const FileType& type_of(const std::filesystem::path& path) {
  for (const FileType& type : type_table) {
    if (av_match_ext(path.c_str(), std::string(type.extension).c_str()) != 0) {
      return type;
    }
  }
  throw Error("the name should end in {}", extensions_that([](const FileType&) { return true; }));
}

constexpr auto codec_aliases = std::to_array<Alias>({{"avc", "h264"},
                                                     {"h265", "hevc"},
                                                     {"tif", "tiff"},
                                                     {"jpg", "jpeg"},
                                                     {"mjpeg", "jpeg"},
                                                     {"openexr", "exr"},
                                                     {"x264", "libx264"},
                                                     {"x265", "libx265"},
                                                     {"h265_nvenc", "hevc_nvenc"}});

std::pair<const Codec*, EncoderChoice> find_codec(std::string_view typed) {
  const std::string_view name = canonical_name(typed, codec_aliases);
  std::vector<std::string_view> names = names_in(codec_table, &Codec::name);
  for (const Codec& codec : codec_table) {
    if (is_same_name(name, codec.name)) {
      return {&codec, EncoderChoice::automatic};
    }
    if (is_same_name(name, codec.software)) {
      return {&codec, EncoderChoice::software};
    }
    if (codec.nvenc.empty()) {
      continue;
    }
    if (is_same_name(name, codec.nvenc)) {
      return {&codec, EncoderChoice::nvenc};
    }
    names.insert(names.end(), {codec.software, codec.nvenc});
  }
  throw Error("there is no codec '{}'{}; there are {}", name, did_you_mean(name, names),
              fmt::join(names, ", "));
}

template <class Number>
void require_within(std::string_view what, std::optional<Number> value, Number low, Number high) {
  if (value && (*value < low || *value > high)) {
    throw Error("{} has to be from {} to {}, not {}", what, low, high, *value);
  }
}

void check_encoding(const Encoding& encoding) {
  const EncodingOptions& options = encoding.options;
  const Codec& codec = *encoding.codec;
  const auto holds_it = [&](const FileType& type) {
    return std::ranges::count(type.codecs, codec.name, &Codec::name) > 0;
  };
  if (!holds_it(*encoding.type)) {
    throw Error("for {}, the name should end in {}", codec.title, extensions_that(holds_it));
  }
  if (codec.is_lossless() && (options.bitrate || options.qp)) {
    throw Error("{} is lossless, and takes no bitrate or qp", codec.title);
  }
  const bool is_jpeg = codec.compression == Compression::jpeg;
  if (!codec.has_rate_control() && (options.bitrate || options.qp)) {
    throw Error("{} takes no bitrate or qp{}", codec.title, is_jpeg ? ", but a quality" : "");
  }
  if (options.quality && !is_jpeg) {
    throw Error("only JPEG takes a quality{}",
                codec.has_rate_control() ? "; give a bitrate or a qp" : "");
  }
  if (encoding.type->timing == Timing::none && options.gop) {
    throw Error("images stand alone, and take no gop");
  }
  if (codec.compression == Compression::palette && options.gop) {
    throw Error("GIF has no keyframes, and takes no gop");
  }
  if (options.bitrate && options.qp) {
    throw Error("give a bitrate or a qp, not both");
  }
  require_within("the bitrate", options.bitrate, EncodingOptions::lowest_bitrate,
                 EncodingOptions::highest_bitrate);
  require_within("the qp", options.qp, 0, codec.highest_qp);
  require_within("the quality", options.quality, 1, 100);
  require_within("the gop", options.gop, 1, 1'000'000);
  if (options.size) {
    require_within<int>("the width", options.size->width, 1, longest_side);
    require_within<int>("the height", options.size->height, 1, longest_side);
    check_size(*options.size);
  }
}

}  // namespace

std::span<const Codec> codecs() {
  return codec_table;
}

const FileType& file_type_named(std::string_view extension) {
  return *std::ranges::find(type_table, extension, &FileType::extension);
}

std::span<const FileType> file_types() {
  return type_table;
}

Encoding encoding_for(const std::filesystem::path& path, const EncodingOptions& options) {
  try {
    const FileType& type = type_of(path);
    const auto [codec, choice] =
        find_codec(options.codec.empty() ? type.codecs.front().name : options.codec);
    Encoding encoding{options, &type, codec, choice};
    check_encoding(encoding);
    if (!trimmed(options.pixel_format).empty()) {
      encoding.format = format_named(*codec, options.pixel_format);
    }
    return encoding;
  } catch (const Error& error) {
    throw BadRequest("{}: {}", path.string(), error.what());
  }
}

std::optional<std::int64_t> parse_bitrate(std::string_view text) {
  text = trimmed(text);
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view typed_unit = trimmed({rest, text.end()});
  // A capital B is refused: it means bytes, eight times as much, or more often is a typing error.
  const bool is_in_bytes =
      typed_unit.ends_with('B') || typed_unit.ends_with("B/s") || typed_unit.ends_with("Bps");
  if (error != std::errc{} || is_in_bytes) {
    return std::nullopt;
  }
  constexpr auto prefixes = std::to_array<std::pair<std::string_view, double>>({{"", 1},
                                                                                {"k", 1e3},
                                                                                {"m", 1e6},
                                                                                {"g", 1e9},
                                                                                {"ki", 0x1p10},
                                                                                {"mi", 0x1p20},
                                                                                {"gi", 0x1p30}});
  const std::string unit = lower_case(typed_unit);
  for (const auto& [prefix, factor] : prefixes) {
    for (const char* bits : {"", "b", "bps", "b/s", "bit", "bits", "bit/s", "bits/s"}) {
      if (unit == std::string(prefix) + bits && number >= 0 && number * factor < 1e18) {
        return std::llround(number * factor);
      }
    }
  }
  return std::nullopt;
}

std::optional<RangeChoice> parse_display_range(std::string_view text) {
  constexpr auto aliases =
      std::to_array<Alias>({{"automatic", "auto"}, {"fit", "auto"}, {"minmax", "auto"}});
  if (is_same_name(canonical_name(text, aliases), "auto")) {
    return RangeChoice{.fit = RangeFit::always};
  }
  if (is_same_name(text, "full")) {
    return RangeChoice{};
  }
  // A hyphen comes last, because it may also be a sign.
  for (const std::string_view separator : {":", "..", ",", "to", "\u2013", "-"}) {
    for (std::size_t at = text.find(separator); at != std::string_view::npos;
         at = text.find(separator, at + 1)) {
      const std::optional<double> low = read_number(text.substr(0, at));
      const std::optional<double> high = read_number(text.substr(at + separator.size()));
      if (low && high && *low < *high &&
          std::max(-*low, *high) <= std::numeric_limits<float>::max()) {
        return RangeChoice{ValueRange{*low, *high}};
      }
    }
  }
  return std::nullopt;
}

}  // namespace blitlens
