#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/media/io/ffmpeg.hpp"

// Inspects the NAL units of H.264 and HEVC packets, without decoding them.

namespace blitlens::ffmpeg {

using Bytes = std::span<const std::uint8_t>;

/// Whether the stream's packets are made of NAL units, as for H.264 and HEVC.
bool has_nal_units(const AVCodecParameters& stream);

/// The units that come before the first slice of a picture, such as parameter sets and SEI.
std::vector<Bytes> header_units(const AVPacket& packet, const AVCodecParameters& stream);
unsigned unit_type(Bytes unit, const AVCodecParameters& stream);
/// The bytes after a unit's header, without the emulation prevention bytes.
std::vector<std::uint8_t> payload_of(Bytes unit, const AVCodecParameters& stream);
/// Appends a unit to a packet's bytes, with a length or a start code as the stream requires.
void append_unit(std::vector<std::uint8_t>& packet, Bytes unit, const AVCodecParameters& stream);

/// Whether the lengths of the packet's units do not add up. Such a packet decodes to no frame.
bool has_broken_lengths(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether the packet is an H.264 IDR picture, which resets a decoder, unlike an open GOP's
/// keyframe.
bool is_h264_idr(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether no picture can refer to the packet's picture. In HEVC, a higher temporal sub-layer may
/// refer to any picture, so the answer is false unless the packet is in `top_layer`.
bool is_disposable(const AVPacket& packet, const AVCodecParameters& stream,
                   std::optional<unsigned> top_layer);

/// Whether the packet has only headers. That is valid, but FFmpeg's H.264 decoder reports an error.
bool is_without_picture(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether the packet is an HEVC broken link access (BLA) picture, as found after an edit. The
/// decoder then skips some of its leading pictures.
bool is_hevc_broken_link(const AVPacket& packet, const AVCodecParameters& stream);

}  // namespace blitlens::ffmpeg
