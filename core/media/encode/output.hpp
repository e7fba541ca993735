#pragma once

#include "core/media/encode/encoding.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// Closes the context's file and frees the context.
void close_output(AVFormatContext* output);
using OutputPtr = Owned<AVFormatContext, close_output>;

/// A muxer context for this type of file, with no streams and no open file yet.
OutputPtr make_output(const FileType& type);

/// Adds a stream with these codec parameters. `tick` is a hint: the muxer may change the time base.
AVStream& add_stream(AVFormatContext& output, const AVCodecParameters& coded, AVRational tick);

/// Whether this type of file can store such packets without re-encoding, so that they play back.
bool can_hold(const FileType& type, const AVCodecParameters& coded);

}  // namespace blitlens
