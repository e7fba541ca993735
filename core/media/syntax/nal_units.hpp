#pragma once

#include <span>
#include <vector>

#include "core/media/io/ffmpeg.hpp"

// What a packet's framing tells, without decoding it.

namespace blitlens::ffmpeg {

using Bytes = std::span<const std::uint8_t>;

/// Whether its packets are made of NAL units: H.264 and HEVC.
bool has_nal_units(const AVCodecParameters& stream);

/// The units that come before the first slice of a picture, such as parameter sets and SEI.
std::vector<Bytes> header_units(const AVPacket& packet, const AVCodecParameters& stream);
unsigned unit_type(Bytes unit, const AVCodecParameters& stream);
/// What follows a unit's header, without the bytes that were put in to prevent start codes.
std::vector<std::uint8_t> payload_of(Bytes unit, const AVCodecParameters& stream);
/// Adds a unit to the bytes of a packet, framed as the stream's are.
void append_unit(std::vector<std::uint8_t>& packet, Bytes unit, const AVCodecParameters& stream);

/// Whether the lengths of its units do not add up. A decoder makes no frame of it.
bool has_broken_lengths(const AVPacket& packet, const AVCodecParameters& stream);

/// Such a picture resets a decoder by itself, unlike the keyframe of an open GOP.
bool is_h264_idr(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether it has only headers. That is allowed, but FFmpeg's H.264 decoder calls it an error.
bool is_without_picture(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether its picture's type tells a decoder to pass over others, as after an edit of HEVC.
bool is_hevc_broken_link(const AVPacket& packet, const AVCodecParameters& stream);

}  // namespace blitlens::ffmpeg
