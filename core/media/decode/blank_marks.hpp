#pragma once

#include "core/media/io/ffmpeg.hpp"

// Some decoders silently stop half-way through a damaged picture, and the rest of the picture then
// shows whichever frame had the buffer before. These functions detect or prevent that.
namespace blitlens {

/// Stamps a sparse grid of marks into a new frame's first plane, as far as the picture reaches.
void stamp_blank_marks(AVFrame& frame, Size picture);
/// Whether any mark has survived decoding, which means that part of the picture was not written.
bool has_blank_marks(const AVFrame& frame, Size picture);

/// Makes a new frame black, so that what the decoder leaves unwritten is always the same.
void paint_black(AVFrame& frame);

}  // namespace blitlens
