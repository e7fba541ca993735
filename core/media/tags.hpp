#pragma once

#include <optional>

#include "core/image/format.hpp"
#include "core/image/frame.hpp"
#include "core/media/ffmpeg.hpp"

// FFmpeg's descriptions of a frame, in our terms.
namespace blitlens::ffmpeg {

/// Empty for a format that the backends cannot read as it is.
std::optional<PixelFormat> pixel_format_of(AVPixelFormat format);

Colour colour_of(const AVFrame& frame);
Coding coding_of(const AVFrame& frame, AVPixelFormat coded_format);
/// MaxCLL, or else the mastering display's peak, or else the assumed one.
int peak_nits_of(const AVStream& stream, const AVFrame& frame);
Orientation orientation_of(const AVStream& stream, const AVFrame& frame);
Ratio pixel_aspect_of(AVFormatContext& container, AVStream& stream, AVFrame& frame);

}  // namespace blitlens::ffmpeg
