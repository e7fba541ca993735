#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/input_files.hpp"
#include "core/image/geometry.hpp"

namespace blitlens {

/// The frame size and pixel format of a file that has no header.
struct RawFormat {
  Size size;
  std::string pixel_format = "yuv420p";  ///< FFmpeg's name for the format

  bool operator==(const RawFormat&) const = default;
};

class FileFingerprints;

/// A video to open. Usually the path is enough. Once opened, an Input and its copies refer to the
/// files as they were then, and refuse to read files that have replaced them.
struct Input {
  Input() : Input(std::filesystem::path()) {}
  // NOLINTNEXTLINE(google-explicit-constructor)
  Input(std::filesystem::path file);

  /// A file, or a folder of images. If the path does not exist, its name is a pattern for an image
  /// sequence: %d or %04d matches the number, and * any text. It may also be - for standard input,
  /// a FIFO, a camera, or a URL with *** in place of its secrets, so it is always fit to be shown.
  /// Use `set_path` for anything that a user has typed.
  std::filesystem::path path;
  std::optional<int> stream;  ///< the video stream's index in the container; by default the best
  std::optional<RawFormat> raw;
  /// The path names one numbered image, and its whole sequence is opened.
  bool is_sequence = false;
  Ratio rate{25, 1};  ///< the frame rate for raw frames and image sequences
  /// The file is still being written, and is read as a live input until it stops growing.
  bool follows = false;
  std::shared_ptr<FileFingerprints> fingerprints;

  /// Sets `path`. The secrets of a URL are kept apart, where only `url_with_secrets` finds them.
  void set_path(std::filesystem::path typed);
  /// The URL to connect to. It must never be shown or stored.
  std::string url_with_secrets() const;

  /// A copy that reads the files as they are when it is opened, even if they have changed.
  Input afresh() const;

  /// Compares every field except the fingerprints.
  bool operator==(const Input& other) const;

 private:
  std::string typed_url_;  // counts only while `path` is this URL without its secrets
};

/// The video's file, or every image of a sequence.
InputFiles files_of(const Input& input);

/// Whether the file has a raw-frame extension, and FFmpeg recognises no format in its content.
bool is_headerless(const std::filesystem::path& path);

/// Parses a frame rate such as "25", "29.97 fps" or "30000/1001", whatever the locale. Empty unless
/// it is from 0.001 to 10000.
std::optional<Ratio> parse_rate(const std::string& typed);

/// FFmpeg's name for a pixel format that a user typed, such as "yuv420p" for "I420". Does not check
/// that the format exists.
std::string pixel_format_named(std::string_view typed);

/// The size of one frame in bytes. Throws if FFmpeg knows no such format, or the picture exceeds
/// the size limits.
std::size_t frame_bytes(const RawFormat& format);

}  // namespace blitlens
