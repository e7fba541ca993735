#pragma once

#include <deque>
#include <vector>

#include "core/source/frame_cache.hpp"
#include "core/source/parallel/parallel_decoder.hpp"
#include "core/source/playback_order.hpp"

namespace blitlens {

/// The state of parallel decoding.
struct ParallelReport {
  int decoders = 1;              ///< decoders in use; 1 when not decoding in parallel
  FrameNumber frames_ahead = 0;  ///< frames planned ahead; 0 when not decoding in parallel
  std::int64_t decoded = 0;      ///< total frames decoded in parallel so far
};

/// The next few frames in playback order, backed by a cache. The queue serves what it can from the
/// cache, and gives decoders jobs for the rest. One decoder works alone until it keeps fast or
/// reverse playback waiting. Then a ParallelDecoder shares out the work, using part of the cache's
/// memory budget. This class only schedules: it has no thread or file, and never blocks. FileSource
/// holds a mutex around every call.
class FrameQueue {
 public:
  FrameQueue(FrameNumber first, const PlaybackOrder& order, std::size_t cache_bytes)
      : order_(order), sought_(first), cache_(cache_bytes) {}

  // Called by the player.

  /// Makes `number` the next frame taken, or the last frame if `number` is past the end.
  void seek(FrameNumber number);
  void set_order(const PlaybackOrder& order);
  const PlaybackOrder& order() const { return order_; }
  std::optional<FrameNumber> count() const { return count_; }
  /// Whether a seek to `number` would need no decoding.
  bool has(FrameNumber number) const;
  /// The next frame, or null if it is not ready. Valid until the next non-const call.
  const Frame* peek() const { return ready_.empty() ? nullptr : &ready_.front(); }
  std::optional<Frame> take();

  const CacheReport& cache() const { return cache_.report(); }
  void limit_cache(std::size_t bytes);
  ParallelReport parallel() const;

  // Called by the decoders.

  struct Job {
    FrameNumber target = 0;
    FrameNumber keep_from = 0;  ///< frames from here that are decoded on the way go to the cache
    bool is_parallel = false;
    bool is_kept_as_neighbour = false;  ///< the frame will also be attached to others
  };
  /// What `decoder` should decode now. Empty if it has nothing to do.
  std::optional<Job> job(int decoder = 0) const;

  /// Whether a frame is worth copying for the cache: it fits, and is not cached already.
  bool would_keep(FrameNumber number, std::size_t bytes) const;
  /// Queues the frame from a job that is not parallel. `copy`, of size `bytes`, goes into the
  /// cache.
  void deliver(Frame decoded, std::optional<Frame> copy, std::size_t bytes);
  /// Queues the frame from a parallel job. The frame is dropped if the job has been cancelled.
  void deliver_parallel(int decoder, Frame copy, std::size_t bytes);
  /// Cancels a seek whose frame has not arrived. Playback continues from the last frame taken.
  void abandon_seek();
  /// Sets the file's frame count, once it is known.
  void set_count(std::optional<FrameNumber> count);

  struct ParallelLimits {
    SharedIndex index;  ///< complete, with the frame count given to `set_count`
    int decoders = 1;
    /// For how many frames in a row the player must have waited before parallel decoding starts.
    /// With 0, it starts without any stall.
    int stalls_before_start = 0;
    /// Memory for frames decoded ahead, which is used before any of the cache's.
    std::size_t extra_bytes = 0;
  };
  void allow_parallel(ParallelLimits limits);
  /// Ends and disables parallel decoding. Frames decoded ahead are dropped, since their numbers may
  /// be wrong.
  void forbid_parallel();
  /// Whether the current playback order and limits allow more than one decoder.
  bool may_decode_in_parallel() const {
    return order_.wants_max_throughput && parallel_limits_.decoders > 1;
  }

 private:
  /// The next frame to add to `ready_`. Empty if playback ends first.
  std::optional<FrameNumber> wanted() const;
  /// The decoded frames that are needed to output frame `number`: the frame itself, and the
  /// neighbours that the playback order asks for.
  FrameRange inputs_of(FrameNumber number) const;
  /// The first and last of those inputs that have not arrived. Empty if all have.
  std::optional<FrameRange> missing_inputs_of(FrameNumber number) const;
  const Frame* find_input(FrameNumber number) const;
  bool has_room() const;
  FrameCache::Focus focus() const;
  void requeue();
  void refill();
  bool gather(FrameNumber number);
  void offer_input(Frame frame);
  void keep(Frame copy, std::size_t bytes);

  bool has_stalled_enough() const;
  void start_parallel(FrameNumber next);
  void plan(ParallelDecoder& parallel) const;
  std::optional<Frame> take_from_parallel();
  void reserve_for(const ParallelDecoder& parallel);
  void end_parallel();

  PlaybackOrder order_;
  std::optional<FrameNumber> count_;
  std::optional<FrameNumber> sought_;  // the seek target, until that frame is taken
  FrameNumber taken_ = 0;
  std::deque<Frame> ready_;
  std::vector<Frame> inputs_;  // the inputs of `wanted()` that have arrived

  FrameCache cache_;
  std::size_t frame_bytes_ = 0;  // size of the latest frame decoded
  std::optional<FrameNumber> last_decoded_;

  ParallelLimits parallel_limits_;
  std::optional<ParallelDecoder> parallel_;
  int consecutive_stalls_ = 0;     // frames in a row that the player waited for
  std::size_t largest_frame_ = 0;  // bytes budgeted for each frame decoded in parallel
  std::int64_t decoded_in_parallel_ = 0;
};

}  // namespace blitlens
