#pragma once

#include <cstddef>

#include "core/media/decode/frame_pool.hpp"
#include "core/media/io/ffmpeg.hpp"

extern "C" {
#include <libswscale/swscale.h>
}

namespace blitlens {

/// Converts uncommon pixel formats to ones that the backends read. YUV, and RGB or grey with alpha
/// of more than 8 bits, become planar with the same samples. Palettes and 8-bit RGB become RGBA8.
class Repacker {
 public:
  static bool is_needed_for(const AVFrame& frame);

  /// Returns the converted frame. It is in `pinned`, if that pool is given and can allocate.
  ffmpeg::FramePtr repack(const AVFrame& source, FramePool* pinned, bool with_full_chroma = false);

 private:
  ffmpeg::FramePtr allocate_like(const AVFrame& source, AVPixelFormat format);
  void run_swscale(const AVFrame& source, AVFrame& target);

  Owned<SwsContext, sws_freeContext> scaler_;
  Owned<AVBufferPool, av_buffer_pool_uninit> pool_;
  std::size_t pooled_bytes_ = 0;
};

}  // namespace blitlens
