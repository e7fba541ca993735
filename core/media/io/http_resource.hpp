#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "core/media/io/file_bytes.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/media/io/network_stream.hpp"

namespace blitlens {

/// What the first request has shown an HTTP URL to be. An input and its copies share one, through
/// their FileFingerprints. Thread-safe.
class HttpResource : Immovable, public std::enable_shared_from_this<HttpResource> {
 public:
  /// Blocks for the first request, unless that has been made. Throws if it fails.
  static std::shared_ptr<HttpResource> of(const Input& input, std::stop_token stop = {},
                                          NetworkTimeouts timeouts = {});
  HttpResource(std::string url, std::stop_token stop, NetworkTimeouts timeouts);

  InputKind kind() const { return kind_; }
  bool is_playlist() const { return is_playlist_; }

  /// The connection of the first request, with nothing read yet, or else a new one. Some servers
  /// accept only one.
  std::unique_ptr<NetworkStream> connect(std::stop_token stop, NetworkTimeouts timeouts);
  /// Opens a remote file for one reader. The readers share their connections and a cache.
  std::shared_ptr<const FileBytes> open();

 private:
  class Blocks;
  class Bytes;

  std::unique_ptr<NetworkStream> connect_at(std::int64_t offset);

  std::string url_;
  NetworkTimeouts timeouts_;
  InputKind kind_ = InputKind::stream;
  bool is_playlist_ = false;
  std::int64_t size_ = 0;
  std::string head_;  // a remote file's first bytes

  std::mutex mutex_;  // guards the rest
  std::unique_ptr<NetworkStream> first_;
  std::weak_ptr<Blocks> blocks_;
};

/// Whether the stream holds an HLS playlist.
bool is_hls(NetworkStream& stream);

/// The stall timeout to use if `asked` is asked for. It is longer for HLS, which is silent from one
/// segment to the next. Blocks and throws as `HttpResource::of` does.
Duration stall_timeout_for(const Input& input, Duration asked);

}  // namespace blitlens
