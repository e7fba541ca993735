#pragma once

#include "blitlens/colour.hpp"
#include "core/media/io/ffmpeg.hpp"

// Properties of codecs, as FFmpeg's decoders implement them.
namespace blitlens {

/// Whether each frame is coded on its own.
bool is_intra_only(const AVCodecParameters& stream);

/// Whether the codec's keyframes can be identified reliably, and do not depend on anything decoded
/// before. Older codecs, and those for screen recordings, paint over the previous picture.
bool has_clean_keyframes(const AVCodecParameters& stream);

/// Whether the decoder conceals the unreadable parts of a picture, and reports doing so.
bool conceals_damage(const AVCodecParameters& stream);

/// Whether each packet yields exactly one frame. Other codecs hide frames (VP8), leave them uncoded
/// (MPEG-4) or split them into fields.
bool has_one_frame_per_packet(const AVCodecParameters& stream);

/// The colour tags that the codec's specification fixes, for a stream that has none.
ColourCodes codes_defined_by(const AVCodecParameters& stream);

}  // namespace blitlens
