#pragma once

#include "core/media/io/ffmpeg.hpp"

// Some decoders stop half-way through a damaged picture without a word, and the rest of it then
// shows whichever frame had the buffer before. These tell when that has happened.
namespace blitlens {

/// Stamps a sparse grid of marks into a new frame's first plane, as far as the picture reaches.
void stamp_blank_marks(AVFrame& frame, Size picture);
/// Whether the decoder has left any of them.
bool has_blank_marks(const AVFrame& frame, Size picture);

/// Makes a new frame black, so that what the decoder leaves unwritten is always the same.
void paint_black(AVFrame& frame);

}  // namespace blitlens
