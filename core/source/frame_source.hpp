#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/media/index/frame_reader.hpp"
#include "core/media/io/damage.hpp"
#include "core/source/frame_queue.hpp"
#include "core/source/live/live_status.hpp"

namespace blitlens {

class LiveTap;

/// What is known so far about a file or a live source that is being played.
struct SourceStatus {
  std::shared_ptr<const MediaInfo> info;
  SharedIndex index;  ///< null until indexing is complete, and always for a live source
  DecoderReport decoder;
  CacheReport cache;
  ParallelReport parallel;
  std::string parallel_failure;  ///< why parallel decoding was abandoned; empty if it was not
  Damage damage;
  SharedIndex partial_index;       ///< as much of the index as there is; may be null
  std::optional<LiveStatus> live;  ///< empty for a file
  std::shared_ptr<LiveTap> tap;    ///< for recording a live source; null for a file
  /// Why the function that a program gave to `play` no longer runs. Empty while it does.
  std::string function_failure;
};

/// Delivers frames that are produced in the background. The methods are thread-safe, and never wait
/// for decoding or for input. The destructor joins the source's threads.
class FrameSource : Immovable {
 public:
  virtual ~FrameSource() = default;

  /// Says which frames are wanted next. A source that cannot seek plays only forwards, and pauses
  /// while the order does not wrap.
  virtual void set_order(const PlaybackOrder& order) = 0;
  /// Describes the next frame, if it is ready.
  virtual std::optional<Presentation> peek() const = 0;
  virtual std::optional<Frame> take() = 0;
  /// Whether frames come faster than playback at `speed` needs them, so that dropping one helps to
  /// catch up.
  virtual bool can_catch_up(double speed) const = 0;

  /// Whether frame `number` is in memory, so that a seek to it would need no decoding.
  virtual bool has(FrameNumber number) const = 0;
  /// The frame nearest to `number` that `seek` can reach, as far as is known. A file can reach all
  /// its frames, and a live source only those in its cache.
  virtual FrameNumber nearest_reachable(FrameNumber number) const = 0;
  /// Makes the nearest reachable frame the next one taken.
  virtual void seek(FrameNumber number) = 0;
  /// The number of frames, once the end is known.
  virtual std::optional<FrameNumber> count() const = 0;

  /// Frames in GPU memory never take more than a quarter of what was free when the first came.
  virtual void limit_cache(CacheSize size) = 0;

  virtual SourceStatus source() const = 0;
  /// Returns the error that stopped the source, once, and only after all earlier frames have been
  /// taken.
  virtual std::optional<std::string> take_failure() = 0;
};

}  // namespace blitlens
