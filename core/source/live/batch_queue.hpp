#pragma once

#include <optional>
#include <vector>

#include "core/media/index/frame_index.hpp"
#include "core/source/frame_cache.hpp"
#include "core/source/playback_order.hpp"

namespace blitlens {

/// Serves frames that a live source has delivered all at once, in any order, as a file's are. It
/// never blocks. LiveSource holds a mutex around every call.
class BatchQueue {
 public:
  /// Numbers the frames from 0. The first one served is `first`, or else the last.
  BatchQueue(std::vector<Frame> frames, FrameNumber first);

  const SharedIndex& index() const { return index_; }
  const std::vector<Frame>& frames() const { return frames_; }
  CacheReport cache() const;
  FrameNumber nearest_reachable(FrameNumber number) const;
  bool has(FrameNumber number) const { return number >= 0 && number < std::ssize(frames_); }
  void seek(FrameNumber number) { sought_ = nearest_reachable(number); }
  /// The frame that is sought, or else the one that was taken last.
  FrameNumber position() const { return sought_.value_or(taken_); }

  /// Null if the order has no further frame.
  const Frame* peek(const PlaybackOrder& order) const;
  std::optional<Frame> take(const PlaybackOrder& order);
  /// The frame at `position`, unless it has been released.
  std::vector<Frame> current_frame() const;

  /// Lets go of all frames, if any is in CUDA memory.
  void release_device_frames();

 private:
  std::vector<Frame> frames_;
  SharedIndex index_;
  std::optional<FrameNumber> sought_;
  FrameNumber taken_ = 0;
};

}  // namespace blitlens
