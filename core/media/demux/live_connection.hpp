#pragma once

#include <memory>
#include <optional>

#include "core/media/demux/hls_connections.hpp"
#include "core/media/demux/live_demuxer.hpp"
#include "core/media/demux/stream_io.hpp"

namespace blitlens {

/// A live input, opened by FFmpeg with as little probing and buffering as will do.
class LiveConnection : Immovable {
 public:
  /// Blocks until the streams are known. Throws Unreachable or another Error.
  LiveConnection(const Input& input, const std::stop_token& stop, const LiveOptions& options);

  InputKind kind() const { return kind_; }
  AVFormatContext& context() const { return *demuxer_->context; }
  /// The byte offset of the recording being read. A new one replaces the context.
  std::int64_t start() const { return start_; }
  /// Describes the streams as they are now.
  std::shared_ptr<Container> describe() const;

  /// Blocks for the next packet. False at the end. Throws after a failure or a stop.
  bool read(AVPacket& packet);
  bool is_stopped() const { return demuxer_->limit.is_stopped(); }
  bool ends_early() const { return ends_early_; }

 private:
  /// What the thread that connects shares, since that thread may be left behind.
  struct Opened : Immovable {
    WaitLimit limit;
    std::unique_ptr<StreamIo> bytes;  // unless FFmpeg connects by itself
    std::optional<HlsConnections> hls;
    int flags = 0;  // for the context
    AVFormatContext* context = nullptr;

    int open(const std::string& url, const AVInputFormat* format, ffmpeg::Options options);
    ~Opened();
  };

  void open_camera(const Input& input);
  void open_rtp_session(const Input& input);
  void open_http(const Input& input, const std::stop_token& stop);
  void open_bytes(std::unique_ptr<ByteStream> stream, const Input& input);
  const AVInputFormat& recognise_format();
  void require_streamable() const;
  void open_next_recording();
  void find_streams();
  void allow_silence();
  void check() const;
  bool can_go_on(int status);
  bool is_cut_off() const;

  NetworkTimeouts timeouts_;
  InputKind kind_ = InputKind::stream;
  std::shared_ptr<Opened> demuxer_ = std::make_shared<Opened>();
  std::shared_ptr<const FileBytes> head_ = no_bytes();
  std::vector<ContainerColour> colours_;
  std::int64_t start_ = 0;
  bool is_recognised_ = true;
  int raw_frame_bytes_ = 0;
  std::int64_t latest_position_ = 0;
  int latest_bytes_ = 0;
  bool has_skipped_data_ = false;  // while reading the latest packet
  bool ends_early_ = false;
};

}  // namespace blitlens
