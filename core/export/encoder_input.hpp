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
  /// `memory` is the host's, or CUDA's if the darkroom is. That outlives the door.
  EncoderInput(Processor& processor, const StreamShape& shape, Memory memory);

  const StreamShape& shape() const { return shape_; }
  /// What to open the encoder with.
  EncoderFrames frames() const { return {shape_, pixel_format(), device_frames_.get()}; }

  /// Blocks until the result is complete, and owes nothing to `frame`. It has no time yet.
  ffmpeg::FramePtr make_frame(const Frame& frame);

 private:
  AVPixelFormat pixel_format() const;
  ffmpeg::FramePtr allocate() const;
  void pass_on(const AnyPicture& source, const AnyPicture& target);

  Processor* processor_;
  StreamShape shape_;
  std::shared_ptr<FramePool> pool_;
  std::shared_ptr<AVBufferRef> device_;
  Owned<AVBufferRef, av_buffer_unref> device_frames_;
  std::array<std::vector<std::uint8_t>, 2> staging_;
};

}  // namespace blitlens
