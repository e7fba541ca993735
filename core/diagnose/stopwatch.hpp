#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "core/pipeline/pipeline.hpp"

// The two ways to time a configured pipeline.
namespace blitlens {

/// From a decoded frame in hand to its texture complete, on the wall clock. By the time it returns,
/// the frame's ledger has been delivered.
Duration time_frame(Pipeline& pipeline, const Frame& frame);

/// A stretch of a file from its start. A shorter file loops, as it does in the viewer.
struct Stretch {
  Input file;
  DecoderChoice decoder = DecoderChoice::automatic;
  int warm_up_frames = 1;  ///< at least 1, so that opening the file is not timed
  int timed_frames = 0;
};

struct Played {
  Duration time{};  ///< of the timed frames
  Frame last;
};

/// Decodes on another thread, as the viewer does, and draws each frame once to a 1920x1080 target,
/// with no pacing. `draws` gets a ledger for each draw. `between_frames` may throw to stop it.
Played time_playback(Pipeline& pipeline, const Stretch& stretch, Recorder& draws,
                     const std::function<void()>& between_frames = {});

}  // namespace blitlens
