#pragma once

#include <cstdint>

#include "core/media/encode/decoding_times.hpp"
#include "core/media/encode/stream_shape.hpp"

namespace blitlens {

/// A stream's time base and frame rate.
struct StreamTiming {
  AVRational tick;  ///< the unit of its timestamps, in seconds
  AVRational rate;  ///< the nominal frame rate
};

/// Marks a frame as progressive, or as interlaced with this field order.
void set_scan(AVFrame& frame, Scan scan);

/// The frames that an encoder will be sent.
struct EncoderFrames {
  StreamShape shape;
  AVPixelFormat pixel_format = AV_PIX_FMT_NONE;  ///< AV_PIX_FMT_CUDA on the device
  AVBufferRef* device_frames = nullptr;          ///< the AVHWFramesContext, or null on the host
};

/// Encodes frames into packets, in decoding order, with one of FFmpeg's encoders or with libtiff.
class Encoder : Immovable {
 public:
  /// Uses NVENC if the frames are on the device. Throws an Error with the reason if the encoder
  /// does not open.
  Encoder(const EncoderFrames& frames, const Encoding& encoding, StreamTiming stream_timing);

  const AVCodecContext& context() const { return *context_; }
  const StreamShape& shape() const { return shape_; }

  /// Sends a frame. Call only after `receive` has returned false. Both times are in ticks.
  void send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration);
  void end_stream();
  /// Gets the next packet. False if the encoder needs another frame, or has ended.
  bool receive(AVPacket& packet);

 private:
  bool is_tiff() const { return context_->codec == nullptr; }

  ffmpeg::CodecPtr context_;
  StreamShape shape_;
  std::optional<std::string> tiff_file_;  // encoded by `send`, and waiting for `receive`
  DecodingTimes times_{0, 1};
  bool stretches_last_packet_;
  bool has_ended_ = false;
};

}  // namespace blitlens
