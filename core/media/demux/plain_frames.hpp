#pragma once

#include <memory>
#include <vector>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/input.hpp"
#include "core/media/stills/still_file.hpp"

namespace blitlens {

/// Reads frames whose positions are known in advance: the files of an image sequence, the
/// pictures of a StillFile, or equal-sized parts of a headerless file. FFmpeg's own demuxers stop
/// at a gap in the numbering, and seek to a raw frame by reading all frames before it.
class PlainFrames {
 public:
  /// Empty unless the input is one of those. Throws if it is, but has no frame.
  static std::optional<PlainFrames> of(const Input& input);

  /// Each file holds one frame.
  explicit PlainFrames(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

  const std::vector<std::filesystem::path>& files() const { return files_; }
  const std::filesystem::path& file_of(std::int64_t number) const {
    return files_.at(files_.size() == 1 ? 0 : number);
  }
  std::int64_t count() const { return count_; }
  /// The text for `MediaInfo::warning`. Finding it may take a decode of a few pictures.
  std::string warning(FileFingerprints& fingerprints) const;

  /// The first file, if the frames come from StillFiles. Null if FFmpeg decodes them.
  const StillFile* stills() const;
  /// Reads a frame that FFmpeg decodes.
  void read(std::int64_t number, AVPacket& packet, FileFingerprints& fingerprints) const;
  /// Decodes a frame that comes from a StillFile. Several threads may call this at once.
  Still read_still(std::int64_t number, FileFingerprints& fingerprints) const;

 private:
  class CheckedStills;

  static PlainFrames parts_of(const std::filesystem::path& file, std::uintmax_t total,
                              const RawFormat& format);
  Still read_as_stored(std::int64_t number, FileFingerprints& fingerprints) const;
  bool uses_codes(FileFingerprints& fingerprints) const;

  std::vector<std::filesystem::path> files_;
  std::int64_t count_ = std::ssize(files_);
  std::optional<std::size_t> part_bytes_;
  std::shared_ptr<CheckedStills> first_stills_;
  std::vector<std::string> warnings_;
};

}  // namespace blitlens
