#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "core/render/pipeline.hpp"
#include "core/source/frame_cache.hpp"

// The ways to time a configured pipeline.
namespace blitlens {

/// The wall-clock time from a decoded frame to its finished texture. Blocks until the frame's
/// timings have been delivered.
Duration time_frame(Pipeline& pipeline, const Frame& frame);

/// A timed playback of a file from its start. A file that is too short loops, as in the viewer.
struct PlaybackRun {
  Input file;
  DecoderChoice decoder = DecoderChoice::automatic;
  int warm_up_frames = 1;  ///< at least 1, so that opening the file is not timed
  int timed_frames = 0;  ///< parallel decoding times more frames, if it needs them to show its rate
  bool needs_previous = false;
  SharedIndex index;  ///< without an index, there is only one decoder
  /// Memory for frames that parallel decoders decode ahead.
  CacheSize cache_bytes;
  /// If there are any, these frames are played in a loop instead of the file.
  std::span<const Frame> captured;
};

/// An index for a PlaybackRun. Null if scanning cannot build one within three seconds.
SharedIndex index_with_timeout(const Input& file);

struct PlaybackResult {
  Duration time{};  ///< the total time of the timed frames
  Frame last;
  /// The frames drawn in that time. With parallel decoding, which works far ahead, no more than
  /// were decoded in that time.
  std::int64_t frames = 0;
  int decoders = 1;
  std::string parallel_failure;  ///< see `SourceStatus::parallel_failure`

  double fps() const { return static_cast<double>(frames) / in_seconds(time); }
};

/// Times playback with no pacing. Decodes on another thread, as the viewer does, and draws each
/// frame once to a 1920x1080 target. `draws` records the timings of each draw. `between_frames` may
/// throw to stop the playback.
PlaybackResult time_playback(Pipeline& pipeline, const PlaybackRun& run, Recorder& draws,
                             const std::function<void()>& between_frames = {});

/// Plays the run's frames at 60 a second, for the timings that the pipeline records. As in the
/// viewer, each frame then starts on a CPU and a GPU that have been idle or doing other work.
void play_paced(Pipeline& pipeline, const PlaybackRun& run, Recorder& draws,
                const std::function<void()>& between_frames);

}  // namespace blitlens
