#pragma once

#include "core/base/facts.hpp"

namespace blitlens::ffmpeg {

/// Keeps FFmpeg's log off stderr, for the whole process, so that its errors go into ours.
void capture_log();

Facts facts();

}  // namespace blitlens::ffmpeg
