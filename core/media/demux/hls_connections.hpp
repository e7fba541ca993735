#pragma once

#include <exception>
#include <map>
#include <memory>
#include <stop_token>

#include "core/media/io/network_stream.hpp"

namespace blitlens {

/// Opens the playlists, keys and segments that FFmpeg's HLS demuxer asks for. On its own, FFmpeg
/// would not verify their certificates, and would silently skip a segment that fails.
class HlsConnections : Immovable {
 public:
  /// The demuxer's options that make it ask for every connection, and refuse segments that are
  /// lists themselves.
  static ffmpeg::Options options();

  /// `limit` ends the demuxer's waits for new segments.
  HlsConnections(const WaitLimit& limit, std::stop_token stop, NetworkTimeouts timeouts)
      : limit_(&limit), stop_(std::move(stop)), timeouts_(timeouts) {}

  /// Call before the context is opened. This object must outlive it.
  void serve(AVFormatContext& context);
  bool has_failed() const { return failure_ != nullptr; }
  /// Throws the first failure.
  void check() const;

 private:
  AVIOContext* open(const std::string& url, const AVDictionary* wanted);
  void close(AVIOContext* io);

  const WaitLimit* limit_;
  std::stop_token stop_;
  NetworkTimeouts timeouts_;
  std::map<AVIOContext*, std::unique_ptr<NetworkStream>> streams_;
  std::exception_ptr failure_;
};

}  // namespace blitlens
