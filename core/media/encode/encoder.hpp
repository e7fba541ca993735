#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/media/encode/decoding_times.hpp"
#include "core/media/encode/gif_encoder.hpp"
#include "core/media/encode/stream_shape.hpp"

namespace blitlens {

/// A stream's time base and frame rate.
struct StreamTiming {
  AVRational tick;  ///< the unit of its timestamps, in seconds
  AVRational rate;  ///< the nominal frame rate
};

/// Marks a frame as progressive, or as interlaced with this field order.
void set_scan(AVFrame& frame, Scan scan);

/// A view of a frame's planes, which have this format and are in this kind of memory.
template <class Address>
Picture<Address> planes_of(const AVFrame& frame, const PictureFormat& format) {
  Picture<Address> picture{format};
  for (int i = 0; i < format.pixel.plane_count(); ++i) {
    picture.planes.at(i).start = Address{std::span(frame.data)[i]};
    picture.planes.at(i).pitch = std::span(frame.linesize)[i];
  }
  return picture;
}

/// The frames that an encoder will be sent.
struct EncoderFrames {
  StreamShape shape;
  AVPixelFormat pixel_format = AV_PIX_FMT_NONE;  ///< AV_PIX_FMT_CUDA on the device
  AVBufferRef* device_frames = nullptr;          ///< the AVHWFramesContext, or null on the host
};

/// Encodes frames into packets, in decoding order, with one of FFmpeg's encoders, libtiff or
/// libjpeg.
class Encoder : Immovable {
 public:
  /// Uses NVENC if the frames are on the device. Throws an Error with the reason if the encoder
  /// does not open.
  Encoder(const EncoderFrames& frames, const Encoding& encoding, StreamTiming stream_timing);

  const AVCodecContext& context() const { return *context_; }
  const StreamShape& shape() const { return shape_; }

  /// Sends a frame. Call only after `receive` has returned false. Both times are in ticks.
  void send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration);
  /// Lets `receive` give the frames that are waiting for a GIF's palette. The stream goes on.
  void release_held_frames();
  void end_stream();
  /// Gets the next packet. False if the encoder needs another frame, or has ended.
  bool receive(AVPacket& packet);

 private:
  bool uses_image_library() const { return context_->codec == nullptr; }
  std::string encode_image(const AVFrame& frame) const;
  bool receive_from_ffmpeg(AVPacket& packet);

  ffmpeg::CodecPtr context_;
  StreamShape shape_;
  std::optional<int> jpeg_quality_;
  std::unique_ptr<GifEncoder> gif_;        // if set, `context_` only describes the stream
  std::optional<std::string> image_file_;  // encoded by `send`, and waiting for `receive`
  DecodingTimes times_{0, 1};
  bool stretches_last_packet_;
  bool has_ended_ = false;
};

}  // namespace blitlens
