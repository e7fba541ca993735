#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "core/render/pipeline.hpp"
#include "core/source/frame_cache.hpp"

// The two ways to time a configured pipeline.
namespace blitlens {

/// From a decoded frame in hand to its texture complete, on the wall clock. By the time it returns,
/// the frame's ledger has been delivered.
Duration time_frame(Pipeline& pipeline, const Frame& frame);

/// A stretch of a file from its start. A shorter file loops, as it does in the viewer.
struct PlaybackRun {
  Input file;
  DecoderChoice decoder = DecoderChoice::automatic;
  int warm_up_frames = 1;  ///< at least 1, so that opening the file is not timed
  int timed_frames = 0;    ///< several decoders get more, if they need that to show their rate
  bool needs_previous = false;
  SharedIndex index;                              ///< without one, there is only one decoder
  std::size_t cache_bytes = default_cache_bytes;  ///< for what several decoders do ahead
};

/// An index for a PlaybackRun, if it is to be had in a few seconds.
SharedIndex index_in_passing(const Input& file);

struct PlaybackResult {
  Duration time{};  ///< of the timed frames
  Frame last;
  /// Those drawn in that time, but no more than several decoders, which work far ahead, decoded.
  std::int64_t frames = 0;
  int decoders = 1;
  std::string parallel_failure;  ///< as SourceStatus's

  double fps() const { return static_cast<double>(frames) / in_seconds(time); }
};

/// Decodes on another thread, as the viewer does, and draws each frame once to a 1920x1080 target,
/// with no pacing. `draws` gets a ledger for each draw. `between_frames` may throw to stop it.
PlaybackResult time_playback(Pipeline& pipeline, const PlaybackRun& run, Recorder& draws,
                             const std::function<void()>& between_frames = {});

}  // namespace blitlens
