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
#include "core/image/geometry.hpp"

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

// Some things FFmpeg tells only its log. These too are for this thread, and need `capture_log`.

/// The size of the last picture that it has refused as too large since the last call, or 0x0.
Size take_refused_size();

/// Whether a demuxer has logged an error since the last call.
bool take_demuxer_error();

/// Has `listener` called whenever a decoder paints over a part of a picture that it could not read.
void on_concealment(void (*listener)(const AVCodecContext& decoder));

}  // namespace blitlens::ffmpeg
