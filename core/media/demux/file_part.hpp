#pragma once

#include <memory>
#include <optional>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/file_bytes.hpp"
#include "core/media/syntax/program_tables.hpp"

namespace blitlens {

/// Lets a demuxer read one of the recordings that a file may have been joined from, as if that
/// were the whole file. So each is probed, and ends, on its own.
///
/// An MP4 file is one part, whose `clap` boxes the demuxer does not see. FFmpeg 7.1 refuses the
/// whole file if one of them does not fit the picture, and `mp4::crop_of` reads them anyway.
class FilePart : Immovable {
 public:
  /// Matroska and transport streams, in which joints can be found, and MP4 with a `clap` box.
  static bool suits(const FileBytes& file, const AVInputFormat& format);

  FilePart(std::shared_ptr<const FileBytes> file, const AVInputFormat& format, std::int64_t start);

  AVIOContext* io() const { return io_.get(); }
  /// Where the next recording begins. It is certain once the demuxer has reached the end.
  std::optional<std::int64_t> end() const { return end_; }

 private:
  static void free_io(AVIOContext* io);
  int read(std::span<std::uint8_t> into);
  std::int64_t seek(std::int64_t offset, int whence);

  std::shared_ptr<const FileBytes> file_;
  std::int64_t start_;
  std::int64_t position_;
  std::optional<std::int64_t> end_;
  std::optional<ProgramTables> tables_;     // of a transport stream
  std::vector<std::int64_t> hidden_boxes_;  // of MP4: the offsets of their types
  std::vector<std::uint8_t> buffer_;
  Owned<AVIOContext, free_io> io_;
};

}  // namespace blitlens
