#pragma once

#include <string>
#include <string_view>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include "core/base/error.hpp"
#include "core/base/ownership.hpp"

namespace blitlens::ffmpeg {

using PacketPtr = Owned<AVPacket, av_packet_free>;
using FramePtr = Owned<AVFrame, av_frame_free>;

/// Takes what one of FFmpeg's allocators returned.
template <class T>
T* allocated(T* object) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return object;
}

std::string describe_status(int status);

/// Throws "`failure`: FFmpeg's words" if the status is an error.
void check(int status, std::string_view failure);

/// The first error that FFmpeg has logged on this thread since the last call, which usually says
/// more than the status. Always empty without `capture_log`.
std::string take_logged_error();

}  // namespace blitlens::ffmpeg
