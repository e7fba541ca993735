#pragma once

#include <vector>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/input.hpp"

namespace blitlens {

/// Reads frames whose positions are known in advance: the files of an image sequence, or
/// equal-sized parts of a headerless file. FFmpeg's own demuxers stop at a gap in the numbering,
/// and seek to a raw frame by reading all frames before it.
class PlainFrames {
 public:
  /// Empty unless the input is an image sequence or raw frames. Throws if it is, but has no frame.
  static std::optional<PlainFrames> of(const Input& input);

  /// Each file holds one frame.
  explicit PlainFrames(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

  const std::vector<std::filesystem::path>& files() const { return files_; }
  const std::filesystem::path& file_of(std::int64_t number) const {
    return files_.at(part_bytes_ ? 0 : number);
  }
  std::int64_t count() const { return count_; }
  /// The text for `MediaInfo::warning`.
  const std::string& warning() const { return warning_; }

  void read(std::int64_t number, AVPacket& packet, FileFingerprints& fingerprints) const;

 private:
  static PlainFrames parts_of(const std::filesystem::path& file, const RawFormat& format);

  std::vector<std::filesystem::path> files_;
  std::int64_t count_ = std::ssize(files_);
  std::optional<std::size_t> part_bytes_;
  std::string warning_;
};

}  // namespace blitlens
