#pragma once

#include <optional>
#include <span>

#include "core/image/format.hpp"
#include "core/image/frame.hpp"
#include "core/media/io/ffmpeg.hpp"

// Translates FFmpeg's descriptions of frames and streams into Blitlens's types.
namespace blitlens::ffmpeg {

/// The container's side data for the stream. Empty if there is none of that type.
std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type);
/// Attaches side data to the stream. Does nothing if `bytes` is empty.
void add_side_data(AVStream& stream, AVPacketSideDataType type,
                   std::span<const std::uint8_t> bytes);

/// Empty for a format that the backends cannot read as it is.
std::optional<PixelFormat> pixel_format_of(AVPixelFormat format);

Colour colour_of(const AVFrame& frame);
Coding coding_of(const AVFrame& frame, AVPixelFormat coded_format);
/// The peak luminance: MaxCLL, or else the mastering display's peak, or else the assumed default.
int peak_nits_of(const AVStream& stream, const AVFrame& frame);
/// The orientation from the container, or else from the stream's headers, or else from the frame.
Orientation orientation_of(const AVStream& stream, const AVFrame& frame,
                           std::optional<Orientation> in_headers);
Ratio pixel_aspect_of(AVFormatContext& container, AVStream& stream, AVFrame& frame);

}  // namespace blitlens::ffmpeg
