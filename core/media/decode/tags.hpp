#pragma once

#include <optional>
#include <span>

#include "core/image/format.hpp"
#include "core/image/frame.hpp"
#include "core/media/io/ffmpeg.hpp"

// FFmpeg's descriptions of a frame, in our terms.
namespace blitlens::ffmpeg {

/// What the container says of the stream. Empty if it has none of that type.
std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type);
/// Does nothing if there are no bytes.
void add_side_data(AVStream& stream, AVPacketSideDataType type,
                   std::span<const std::uint8_t> bytes);

/// Empty for a format that the backends cannot read as it is.
std::optional<PixelFormat> pixel_format_of(AVPixelFormat format);

Colour colour_of(const AVFrame& frame);
Coding coding_of(const AVFrame& frame, AVPixelFormat coded_format);
/// MaxCLL, or else the mastering display's peak, or else the assumed one.
int peak_nits_of(const AVStream& stream, const AVFrame& frame);
/// The container's, or else what the stream's headers have said, or else the frame's own.
Orientation orientation_of(const AVStream& stream, const AVFrame& frame,
                           std::optional<Orientation> in_headers);
Ratio pixel_aspect_of(AVFormatContext& container, AVStream& stream, AVFrame& frame);

}  // namespace blitlens::ffmpeg
