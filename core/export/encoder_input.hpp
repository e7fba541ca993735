#pragma once

#include <vector>

#include "core/media/decode/frame_pool.hpp"
#include "core/media/encode/encoder.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/process/processor.hpp"

namespace blitlens {

/// A new pool of host frames, pinned for the processor's backend if that uses a device.
std::shared_ptr<FramePool> make_pinned_pool(Processor& processor);

/// Makes the frames that an encoder is sent, in its format and in memory that it can read.
class EncoderInput : Immovable {
 public:
  /// `memory` is Memory::host, or Memory::cuda if the processor uses the CUDA backend. The
  /// processor must outlive this object.
  EncoderInput(Processor& processor, StreamShape shape, Memory memory);

  const StreamShape& shape() const { return shape_; }
  /// The description of the frames, with which to open the encoder.
  EncoderFrames frames() const { return {shape_, pixel_format(), device_frames_.get()}; }

  /// Filters, crops and converts `frame` for the encoder. Blocks until the result is complete. The
  /// result shares no memory with `frame`, and has no timestamp yet. `display` applies if the
  /// stream holds the picture as it is shown.
  ffmpeg::FramePtr make_frame(const Frame& frame, const DisplaySettings& display = {});

 private:
  AVPixelFormat samples_format() const;
  AVPixelFormat pixel_format() const;
  ffmpeg::FramePtr allocate(bool is_on_device) const;
  AnyPicture picture_in(const AVFrame& frame) const;
  HostPicture staged(const PictureFormat& format);
  bool has_frames_layout(const PictureFormat& format, Orientation turn) const;
  void move_samples(const AnyPicture& source, Orientation turn, AVFrame& target);
  void convert(const Frame& frame, const DisplaySettings& display, AVFrame& target);
  AnyPicture render(const Frame& frame, OutputSpec output, const PictureFormat& format,
                    const AVFrame* target);
  AnyPicture cropped(const AnyPicture& whole, const Frame& frame);
  HostPicture on_host(const AnyPicture& picture);

  Processor* processor_;
  StreamShape shape_;
  std::shared_ptr<FramePool> pool_;
  std::shared_ptr<AVBufferRef> device_;
  Owned<AVBufferRef, av_buffer_unref> device_frames_;
  std::vector<std::uint8_t> staging_;
  std::vector<std::uint8_t> full_chroma_;  // a crop that cuts through chroma samples, as 4:4:4
};

}  // namespace blitlens
