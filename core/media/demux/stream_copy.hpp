#pragma once

#include <memory>

#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// A context that describes the same format, streams, programs and tags, and cannot be read from.
/// A demuxer changes its own context as it reads, so other threads need such a copy.
std::shared_ptr<AVFormatContext> copy_of_streams(const AVFormatContext& source);

}  // namespace blitlens
