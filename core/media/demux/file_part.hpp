#pragma once

#include <memory>
#include <optional>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/file_bytes.hpp"
#include "core/media/syntax/program_tables.hpp"

namespace blitlens {

/// Custom I/O that lets a demuxer read one recording of a concatenated file as if it were the whole
/// file. Each recording is thus probed separately, and has its own end.
///
/// An MP4 file is a single part, with its `clap` boxes hidden from the demuxer. FFmpeg 7.1 refuses
/// the whole file if such a box does not fit the picture, and `mp4::crop_of` reads them anyway.
class FilePart : Immovable {
 public:
  /// Whether the file needs a FilePart: Matroska and transport streams, in which the boundaries
  /// between recordings can be found, MP4 with a `clap` box, and any file on a server.
  static bool suits(const FileBytes& file, const AVInputFormat& format);

  /// Reads the whole file as it is.
  explicit FilePart(std::shared_ptr<const FileBytes> file);
  FilePart(std::shared_ptr<const FileBytes> file, const AVInputFormat& format, std::int64_t start);

  AVIOContext* io() const { return io_.get(); }
  /// The byte offset of the next recording, if any. It is final once the demuxer has reached the
  /// end.
  std::optional<std::int64_t> end() const { return end_; }

 private:
  int read(std::span<std::uint8_t> into);
  std::int64_t seek(std::int64_t offset, int whence);

  std::shared_ptr<const FileBytes> file_;
  std::int64_t start_ = 0;
  std::int64_t position_ = 0;
  std::optional<std::int64_t> end_;
  std::optional<ProgramTables> tables_;     // set for a transport stream
  std::vector<std::int64_t> hidden_boxes_;  // for MP4, the offsets of the `clap` boxes' type fields
  std::vector<std::uint8_t> buffer_;
  Owned<AVIOContext, ffmpeg::free_custom_io> io_;
};

}  // namespace blitlens
