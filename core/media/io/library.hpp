#pragma once

#include "core/base/facts.hpp"

namespace blitlens::ffmpeg {

/// Keeps FFmpeg's log off stderr, for the whole process. Blitlens's errors quote the log either
/// way.
void capture_log(bool captures = true);

Facts facts();

/// Lists the codecs that this FFmpeg can decode on NVDEC. A given card may support fewer.
std::string nvdec_codecs();

}  // namespace blitlens::ffmpeg
