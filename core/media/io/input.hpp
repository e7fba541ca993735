#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/input_files.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

/// What a file without a header cannot say for itself.
struct RawFormat {
  Size size;
  std::string pixel_format = "yuv420p";  ///< by FFmpeg's name

  bool operator==(const RawFormat&) const = default;
};

class FileFingerprints;

/// A video to open. For most, the path is enough. Once it has been opened, it and its copies stand
/// for the files as they were then, and refuse to read others that have taken their place.
struct Input {
  Input() : Input(std::filesystem::path()) {}
  // NOLINTNEXTLINE(google-explicit-constructor)
  Input(std::filesystem::path file);

  /// A folder stands for its images. If there is no such file, %d or %04d in its name stands for
  /// the numbers of an image sequence, and * for any text.
  std::filesystem::path path;
  std::optional<int> stream;  ///< by its index in the container; otherwise the best
  std::optional<RawFormat> raw;
  bool is_sequence = false;  ///< the path is that of one numbered image, and stands for them all
  Ratio rate{25, 1};         ///< of raw frames and image sequences
  std::shared_ptr<FileFingerprints> fingerprints;

  /// Whatever each has witnessed.
  bool operator==(const Input& other) const;
};

/// The video's file, or every image of a sequence.
InputFiles files_of(const Input& input);

/// Whether the file is named like raw frames, and FFmpeg knows it for nothing else.
bool is_headerless(const std::filesystem::path& path);

/// Such as "25", "29.97 fps" or "30000/1001". Empty unless it is from 0.001 to 10000. Heeds no
/// locale.
std::optional<Ratio> parse_rate(const std::string& typed);

/// FFmpeg's name for a pixel format as it was typed, such as "yuv420p" for "I420". It may be none.
std::string pixel_format_named(std::string_view typed);

/// Throws if FFmpeg knows no such format, or the size is beyond the limits.
std::size_t frame_bytes(const RawFormat& format);

}  // namespace blitlens
