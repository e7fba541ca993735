#pragma once

#include <vector>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/input.hpp"

namespace blitlens {

/// Frames whose places are known without reading them: the files of an image sequence, or equal
/// parts of a headerless file. FFmpeg's own demuxers stop at a gap in the numbers, and seek in raw
/// frames by reading all before them.
class PlainFrames {
 public:
  /// Empty unless the input is of those kinds. Throws if it is, and has no frame.
  static std::optional<PlainFrames> of(const Input& input);

  /// One frame in each.
  explicit PlainFrames(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

  const std::vector<std::filesystem::path>& files() const { return files_; }
  const std::filesystem::path& file_of(std::int64_t number) const {
    return files_.at(part_bytes_ ? 0 : number);
  }
  std::int64_t count() const { return count_; }
  /// As MediaInfo's.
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
