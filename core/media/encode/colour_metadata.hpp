#pragma once

#include "core/media/encode/stream_shape.hpp"
#include "core/media/io/ffmpeg.hpp"

// Carries HDR metadata and ICC profiles into the output. The bitstream's share is written here,
// because FFmpeg 5.1 passes it to none of its encoders.
namespace blitlens {

/// The container's metadata for the stream, or else that of its first frame.
HdrMetadata hdr_metadata_of(const AVStream& stream, const AVFrame& first);

/// Gives the container the HDR metadata and the ICC profile. Call before the header is written.
void add_colour_metadata(AVFormatContext& output, AVStream& video, const StreamShape& shape);

/// Adds the HDR metadata to a keyframe of H.264 or HEVC as SEI messages, and the colour tags and
/// HDR metadata to a PNG image as chunks. Leaves other packets as they are.
void add_colour_metadata(AVPacket& packet, AVCodecID codec, const StreamShape& shape);

}  // namespace blitlens
