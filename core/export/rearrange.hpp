#pragma once

#include "core/image/view.hpp"
#include "core/media/encode/stream_shape.hpp"
#include "core/media/io/ffmpeg.hpp"

namespace blitlens {

/// Moves a picture's samples into a host frame of the stream's format, with no conversion of
/// colours. On the way they are turned, scaled to the stream's depth, padded by repeating the edge,
/// and put into the frame's byte order. Missing chroma is neutral, and missing alpha is opaque.
void rearrange(const HostPicture& picture, Orientation turn, const StreamShape& shape,
               AVFrame& target);

}  // namespace blitlens
