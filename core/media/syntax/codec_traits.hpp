#pragma once

#include "core/media/io/ffmpeg.hpp"

// What can be relied on with FFmpeg's decoder for a codec.
namespace blitlens {

/// Whether each frame is coded on its own.
bool is_intra_only(const AVCodecParameters& stream);

/// Whether its keyframes can be told from other frames, and owe nothing to what the decoder has met
/// before. Older codecs, and those for screen recordings, paint over the last picture.
bool has_clean_keyframes(const AVCodecParameters& stream);

/// Whether it paints over what it cannot read of a picture, and says so.
bool conceals_damage(const AVCodecParameters& stream);

/// Others hide frames (VP8), leave them uncoded (MPEG-4) or split them into fields.
bool has_one_frame_per_packet(const AVCodecParameters& stream);

}  // namespace blitlens
