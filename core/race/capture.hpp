#pragma once

#include <memory>
#include <stop_token>

#include "core/source/live/captured_frames.hpp"

namespace blitlens {

/// Opens a live input, takes its first frames, and closes it. Blocks. Null if `stop` is requested.
/// Throws if no frame comes. `options` must have no pool.
std::shared_ptr<const CapturedFrames> capture_frames(const Input& input,
                                                     const DecoderOptions& options,
                                                     Duration stall_timeout,
                                                     const std::stop_token& stop);

}  // namespace blitlens
