#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/media/io/byte_stream.hpp"
#include "core/media/io/wait_limit.hpp"

namespace blitlens {

/// The URL to give to FFmpeg, with its secrets. Throws if those are missing.
std::string url_to_open(const Input& input);

struct NetworkTimeouts {
  Duration connect = std::chrono::seconds(5);   ///< does not apply to a URL that listens
  Duration silence = std::chrono::seconds(10);  ///< for each read
};

/// Reads bytes from an HTTP, HTTPS, TCP, UDP or SRT connection. The connection can lead to no other
/// protocol, and every TLS certificate on the way is verified. The thread's InterruptScope also
/// ends the stream's waits.
class NetworkStream final : public ByteStream {
 public:
  /// Blocks until it is connected, and throws if that fails. `options` are further ones of
  /// FFmpeg's.
  NetworkStream(const std::string& url, std::stop_token stop, NetworkTimeouts timeouts,
                const ffmpeg::Options& options = {});

  /// Hands the connection to a reader with other limits.
  void set_limits(std::stop_token stop, NetworkTimeouts timeouts);

  std::size_t read(std::span<std::uint8_t> into) override;
  /// The next `count` bytes, or fewer at the end. `read` still returns them.
  std::string_view peek(std::size_t count);

  /// Asks the server for the rest of a file from this byte on. Throws if that fails.
  void seek(std::int64_t offset);
  /// Whether reading has ended in an error.
  bool has_failed() const;

  /// The size of the whole file, if the server answers range requests.
  std::optional<std::int64_t> seekable_size() const;
  /// The value of an option of FFmpeg's protocol, such as "location" or "mime_type". May be empty.
  std::string property(const char* name) const;
  /// For a demuxer that reads by itself.
  AVIOContext* io() const { return connection_->io; }

 private:
  struct Socket : blitlens::Immovable {
    WaitLimit limit;
    AVIOContext* io = nullptr;
    ~Socket();
  };

  std::size_t receive(std::span<std::uint8_t> into);

  std::shared_ptr<Socket> connection_ = std::make_shared<Socket>();
  NetworkTimeouts timeouts_;
  std::string peeked_;
};

}  // namespace blitlens
