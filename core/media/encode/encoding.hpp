#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/pending_files.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

struct EncodingOptions {
  static constexpr int highest_qp = 51;
  static constexpr std::int64_t lowest_bitrate = 1000;
  static constexpr std::int64_t highest_bitrate = 2'000'000'000;

  /// A codec's name, or an encoder's to insist on that. Empty for the usual one of the file's type.
  std::string codec;
  std::optional<std::int64_t> bitrate;  ///< in bits a second
  std::optional<int> qp;
  std::optional<int> gop;
  bool overwrite = false;
  std::optional<Size> size;  ///< upright; otherwise the first frame's
};

struct Codec {
  std::string_view name;
  std::string_view title;
  std::string_view software;  ///< the encoders, by FFmpeg's names
  std::string_view nvenc;     ///< empty for a lossless codec

  /// These take RGB, and the others 8-bit 4:2:0.
  bool is_lossless() const { return nvenc.empty(); }
};

/// What a type of file can say about when frames are shown.
enum class Timing : std::uint8_t {
  edit_list,   ///< any time, and what comes before 0 is hidden
  timestamps,  ///< any time from 0 on
  grid,        ///< multiples of a frame's period
  rate,        ///< only that period
  none,        ///< each frame is a file
};

struct FileType {
  std::string_view extension;
  const char* muxer;
  Timing timing;
  std::span<const Codec> codecs;  ///< the usual one first

  bool holds_orientation() const { return timing == Timing::edit_list; }
  bool holds_audio() const { return timing != Timing::rate && timing != Timing::none; }
};

std::span<const Codec> codecs();
std::span<const FileType> file_types();

enum class EncoderChoice : std::uint8_t { automatic, software, nvenc };

/// Options that have been checked, and what they come to.
struct Encoding {
  EncodingOptions options;
  const FileType* type = nullptr;
  const Codec* codec = nullptr;
  EncoderChoice choice = EncoderChoice::automatic;
};

/// The type goes by the name's extension. Throws BadRequest.
Encoding encoding_for(const std::filesystem::path& path, const EncodingOptions& options);

/// Such as "800k", "2.5 Mb/s" or "64000". Empty unless it is such a number of bits a second.
std::optional<std::int64_t> parse_bitrate(std::string_view text);

}  // namespace blitlens
