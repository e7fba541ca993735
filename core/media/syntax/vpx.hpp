#pragma once

#include "core/media/io/ffmpeg.hpp"

// Reads the frame headers of VP8 and VP9.
namespace blitlens::vpx {

/// Whether the stream is VP8 or VP9 with alpha, which WebM stores as a second stream of that codec
/// in each packet's side data.
bool has_alpha(const AVStream& stream);

/// Whether the packet has an alpha frame that depends on earlier ones. The two streams need not
/// have their keyframes in the same places.
bool has_predicted_alpha(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether the packet is a VP9 frame that is not shown. Most files instead pack such a frame into a
/// superframe with a shown frame.
bool is_hidden_frame(const AVPacket& packet, const AVCodecParameters& stream);

}  // namespace blitlens::vpx
