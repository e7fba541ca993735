#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "core/media/io/byte_stream.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/file_bytes.hpp"
#include "core/media/syntax/program_tables.hpp"

namespace blitlens {

/// Custom I/O that lets a demuxer read a ByteStream. It keeps the stream's first bytes, so that the
/// header can be read again.
class StreamIo : Immovable {
 public:
  explicit StreamIo(std::unique_ptr<ByteStream> stream);

  AVIOContext* io() const { return io_.get(); }
  /// Keeps no further bytes, and returns those kept so far. They are empty if there were too many.
  std::shared_ptr<const FileBytes> finish_head();

  /// While this is on, the stream seems to end wherever a transport stream begins another
  /// recording. Each is then probed separately, as by FilePart.
  void pause_between_recordings(bool pauses);
  /// Goes on after such an end. False if the stream is not at one.
  bool resume();

  std::int64_t bytes_received() const { return received_; }
  bool has_ended() const { return has_ended_; }
  /// Throws what the stream has thrown, which FFmpeg may have taken for the end.
  void check() const;

 private:
  bool can_reach(std::int64_t offset) const;
  std::size_t length_in_recording(std::span<const std::uint8_t> bytes);
  int read(std::span<std::uint8_t> into);
  std::size_t receive(std::span<std::uint8_t> into);

  std::unique_ptr<ByteStream> stream_;
  std::shared_ptr<std::vector<std::uint8_t>> head_;
  bool keeps_head_ = true;
  std::int64_t received_ = 0;
  std::int64_t position_ = 0;
  bool has_ended_ = false;
  std::exception_ptr failure_;

  std::optional<ProgramTables> tables_;
  std::vector<std::uint8_t> scanned_;  // the latest bytes, since a packet may span two reads
  std::optional<std::int64_t> pause_at_;
  std::vector<std::uint8_t> held_back_;  // read from the stream, and not yet received

  Owned<AVIOContext, ffmpeg::free_custom_io> io_;
};

/// The head of an input that is not a stream of bytes.
std::shared_ptr<const FileBytes> no_bytes();

}  // namespace blitlens
