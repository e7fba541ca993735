#pragma once

#include <vector>

#include "core/export/darkroom.hpp"
#include "core/export/stream_shape.hpp"
#include "core/media/ffmpeg.hpp"

namespace blitlens {

/// Makes the frames that an encoder is sent, in its format and in memory that it can read.
class Door : Immovable {
 public:
  /// `memory` is the host's, or CUDA's if the darkroom is. That outlives the door.
  Door(Darkroom& darkroom, const StreamShape& shape, Memory memory);

  const StreamShape& shape() const { return shape_; }
  /// Of the frames, which is AV_PIX_FMT_CUDA on the device.
  AVPixelFormat pixel_format() const;
  /// The AVHWFramesContext, or null on the host.
  AVBufferRef* device_frames() const { return device_frames_.get(); }

  /// Blocks until the result is complete, and owes nothing to `frame`. It has no time yet.
  ffmpeg::FramePtr admit(const Frame& frame);

 private:
  ffmpeg::FramePtr allocate() const;
  void pass_on(const AnyPicture& source, const AnyPicture& target);

  Darkroom* darkroom_;
  StreamShape shape_;
  std::shared_ptr<FramePool> pool_;
  std::shared_ptr<AVBufferRef> device_;
  Owned<AVBufferRef, av_buffer_unref> device_frames_;
  std::array<std::vector<std::uint8_t>, 2> staging_;
};

}  // namespace blitlens
