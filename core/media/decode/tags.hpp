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

/// Sets each of the frame's colour codes that is unset, if `codes` has a valid one. `is_rgb` says
/// whether the samples are RGB, which decides what matrices are valid.
void fill_missing_codes(AVFrame& frame, const ColourCodes& codes, bool is_rgb);

/// The frame's own tags. It has no peak luminance and no ICC profile, which may be the stream's.
Colour colour_of(const AVFrame& frame);
/// The ICC profile of the frame, or else of the stream. Empty if there is none, or if it describes
/// other samples than the frame's, such as the inks of a CMYK JPEG.
std::span<const std::uint8_t> icc_profile_of(const AVStream& stream, const AVFrame& frame);
Coding coding_of(const AVFrame& frame, AVPixelFormat coded_format);
/// The peak luminance: MaxCLL, or else the mastering display's peak, or else the assumed default.
int peak_nits_of(const AVStream& stream, const AVFrame& frame);
/// The orientation from the container, or else from the stream's headers, or else from the frame.
Orientation orientation_of(const AVStream& stream, const AVFrame& frame,
                           std::optional<Orientation> in_headers);
Ratio pixel_aspect_of(AVStream& stream, AVFrame& frame);

}  // namespace blitlens::ffmpeg
