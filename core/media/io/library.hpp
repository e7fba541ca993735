#pragma once

#include "core/base/facts.hpp"

namespace blitlens::ffmpeg {

/// Keeps FFmpeg's log off stderr, for the whole process. Its errors go into ours either way.
void capture_log();

Facts facts();

/// Those that this FFmpeg can hand to NVDEC, which may still not take them on a given card.
std::string nvdec_codecs();

}  // namespace blitlens::ffmpeg
