#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "blitlens/display.hpp"
#include "core/base/pending_files.hpp"
#include "core/image/geometry.hpp"
#include "core/media/encode/sample_format.hpp"

namespace blitlens {

struct EncodingOptions {
  static constexpr int default_quality = 90;
  static constexpr std::int64_t lowest_bitrate = 1000;
  static constexpr std::int64_t highest_bitrate = 2'000'000'000;

  /// A codec's name, or an encoder's name to require that encoder. Empty for the file type's
  /// default.
  std::string codec;
  std::optional<std::int64_t> bitrate;  ///< in bits a second
  std::optional<int> qp;
  std::optional<int> gop;
  bool overwrite = false;
  std::optional<Size> size;  ///< the output's upright size; by default the first frame's
  /// FFmpeg's name for the output's format. If empty, the source's is kept where the codec can.
  std::string pixel_format;
  bool tone_map = false;  ///< converts HDR, wide gamuts and ICC profiles to sRGB, as for display
  DisplaySettings display;
  /// If set, the range is fitted to the first frame that has differing values, and then held.
  RangeFit range_fit = RangeFit::off;
  std::optional<int> quality;  ///< of JPEG, from 1 to 100 on libjpeg's scale

  bool has_display_settings() const {
    return display != DisplaySettings{} || range_fit != RangeFit::off;
  }
};

/// What a codec gives up to make the file small.
enum class Compression : std::uint8_t {
  lossless,
  video,    ///< detail, as a bitrate or a quantiser decides
  palette,  ///< all but 256 colours
  jpeg,     ///< detail, as the quality decides
};

struct Codec {
  std::string_view name;
  std::string_view title;
  std::string_view software;  ///< FFmpeg's name for the software encoder, or the library's
  Compression compression = Compression::lossless;
  int highest_qp = 0;
  std::string_view nvenc;  ///< FFmpeg's name for the NVENC encoder, if there is one

  bool is_lossless() const { return compression == Compression::lossless; }
  bool has_rate_control() const { return compression == Compression::video; }
  bool holds_floats() const { return name == "tiff" || name == "exr"; }
};

/// Which frame times a type of file can store.
enum class Timing : std::uint8_t {
  edit_list,     ///< any time, and an edit list hides what comes before 0
  timestamps,    ///< any time from 0 on
  grid,          ///< only multiples of the frame period
  centiseconds,  ///< a GIF's delays, of which browsers play only those from 2 up
  rate,          ///< no timestamps, only a frame rate
  none,          ///< no times: each frame is a file
};

struct FileType {
  std::string_view extension;
  const char* muxer;
  Timing timing;
  std::span<const Codec> codecs;  ///< the default comes first

  bool holds_orientation() const { return timing == Timing::edit_list; }
  bool holds_icc_profile() const {
    return timing == Timing::edit_list || (timing == Timing::none && extension != "exr");
  }
  bool holds_audio() const {
    return timing == Timing::edit_list || timing == Timing::timestamps || timing == Timing::grid;
  }
};

std::span<const Codec> codecs();
std::span<const FileType> file_types();
/// `extension` must be that of one of the types.
const FileType& file_type_named(std::string_view extension);

enum class EncoderChoice : std::uint8_t { automatic, software, nvenc };

/// Validated options, with the file type, codec and encoder that they select.
struct Encoding {
  EncodingOptions options;
  const FileType* type = nullptr;
  const Codec* codec = nullptr;
  EncoderChoice choice = EncoderChoice::automatic;
  std::optional<EncoderFormat> format;  ///< set if the options name one
  /// The frames are live, and cannot be had again. They are encoded fast and without delay, and the
  /// output stays playable while it grows.
  bool is_recording = false;

  /// Whether the encoder gives back the samples that it was sent.
  bool is_exact() const { return codec->is_lossless() || options.qp == 0; }
};

/// Validates the options. The path's extension selects the file type. Throws BadRequest.
Encoding encoding_for(const std::filesystem::path& path, const EncodingOptions& options);

/// Parses a bitrate such as "800k", "2.5 Mb/s" or "64000" into bits a second. Empty if it is
/// invalid.
std::optional<std::int64_t> parse_bitrate(std::string_view text);

struct RangeChoice {
  std::optional<ValueRange> range;
  RangeFit fit = RangeFit::off;
};

/// Parses a display range: "full", "auto", or two increasing numbers such as "500:4000" or "-1..1".
/// Empty if it is invalid.
std::optional<RangeChoice> parse_display_range(std::string_view text);

}  // namespace blitlens
