#pragma once

#include "core/media/ffmpeg.hpp"

// What a packet's framing tells, without decoding it.

namespace blitlens::ffmpeg {

/// Cut short, or with lengths that do not add up. The decoder may make no frame of it.
bool is_damaged(const AVPacket& packet, const AVCodecParameters& stream);

/// Such a picture resets a decoder by itself, unlike the keyframe of an open GOP.
bool is_h264_idr(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether it is H.264 with only headers, which is allowed, but which FFmpeg calls an error.
bool is_h264_without_picture(const AVPacket& packet, const AVCodecParameters& stream);

}  // namespace blitlens::ffmpeg
