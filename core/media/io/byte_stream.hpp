#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>

#include "core/base/ownership.hpp"
#include "core/base/time.hpp"
#include "core/media/io/input.hpp"

namespace blitlens {

/// Bytes that can be read once, in order.
class ByteStream : Immovable {
 public:
  virtual ~ByteStream() = default;

  /// Blocks until there are any bytes, and returns how many it has read. 0 is the end. Throws after
  /// a failure or a stop.
  virtual std::size_t read(std::span<std::uint8_t> into) = 0;
};

/// Opens standard input, which is named -, or a FIFO. It does not wait for a writer.
std::unique_ptr<ByteStream> open_pipe(const std::filesystem::path& name, std::stop_token stop);

/// Opens a file whose end comes only when it has not grown for `timeout`, and has no writer.
std::unique_ptr<ByteStream> follow_file(const Input& input, std::stop_token stop, Duration timeout);

/// Whether a process has the file open for writing. Other users' processes cannot be seen.
bool has_writer(const std::filesystem::path& file);

}  // namespace blitlens
