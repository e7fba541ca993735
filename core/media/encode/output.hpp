#pragma once

#include "core/media/encode/encoding.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// Closes its file too.
void close_output(AVFormatContext* output);
using OutputPtr = Owned<AVFormatContext, close_output>;

/// With no streams and no file yet.
OutputPtr make_output(const FileType& type);

/// Adds a stream of packets that are coded like this, with timestamps in about these units.
AVStream& add_stream(AVFormatContext& output, const AVCodecParameters& coded, AVRational tick);

/// Whether this type of file takes such packets as they are, as something that can be played back.
bool can_hold(const FileType& type, const AVCodecParameters& coded);

}  // namespace blitlens
