#pragma once

#include "core/backends/cuda/runtime/stream.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens::cuda {

/// An FFmpeg hardware device that uses the CUDA runtime's context and its own stream. By default
/// FFmpeg would create a second context, whose memory our kernels cannot read, or would reject the
/// primary context because it is already active.
class FfmpegDevice : Immovable {
 public:
  /// Uses the calling thread's current CUDA device.
  FfmpegDevice();

  /// The AVHWDeviceContext.
  AVBufferRef* reference() const { return reference_.get(); }
  const Stream& stream() const { return stream_; }

 private:
  Stream stream_;
  Owned<AVBufferRef, av_buffer_unref> reference_;
};

}  // namespace blitlens::cuda
