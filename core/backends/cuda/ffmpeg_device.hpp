#pragma once

#include "core/backends/cuda/runtime/stream.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens::cuda {

/// Hands FFmpeg the runtime's own context and a stream. Left to itself it would make a second
/// context, whose memory our kernels cannot read, or refuse the primary one for being active.
class FfmpegDevice : Immovable {
 public:
  /// On the thread's current device.
  FfmpegDevice();

  /// The AVHWDeviceContext.
  AVBufferRef* reference() const { return reference_.get(); }
  const Stream& stream() const { return stream_; }

 private:
  Stream stream_;
  Owned<AVBufferRef, av_buffer_unref> reference_;
};

}  // namespace blitlens::cuda
