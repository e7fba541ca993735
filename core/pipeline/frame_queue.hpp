#pragma once

#include <deque>

#include "core/media/frame_cache.hpp"
#include "core/pipeline/course.hpp"

namespace blitlens {

/// The next few frames of a course, and the cache behind them. It serves what it can from that, and
/// says what a decoder should do about the rest. It has no thread, lock or file.
class FrameQueue {
 public:
  FrameQueue(FrameNumber first, const Course& course, std::size_t cache_bytes)
      : course_(course), sought_(first), cache_(cache_bytes) {}

  // For the player.

  /// The next frame taken will be this one, or the last if there are fewer.
  void seek(FrameNumber number);
  void steer(const Course& course);
  /// Whether a seek to it would need no decoding.
  bool has(FrameNumber number) const;
  /// Null if the next frame has not come yet.
  const Frame* peek() const { return ready_.empty() ? nullptr : &ready_.front(); }
  std::optional<Frame> take();

  const CacheReport& cache() const { return cache_.report(); }
  void limit_cache(std::size_t bytes) { cache_.set_limit(bytes, focus()); }

  // For the decoder.

  struct Job {
    FrameNumber target = 0;
    FrameNumber keep_from = 0;  ///< those from here on that come by on the way are wanted too
  };
  /// Empty if there is nothing to do.
  std::optional<Job> job() const;

  /// Whether a frame of so many bytes is worth copying for the cache.
  bool would_keep(FrameNumber number, std::size_t bytes) const;
  /// `copy`, of `bytes`, is for the cache.
  void deliver(Frame decoded, std::optional<Frame> copy, std::size_t bytes);
  /// If its frame has not come, the course goes on from the last one taken.
  void abandon_seek();
  void set_count(std::optional<FrameNumber> count);
  /// For when numbers have come to mean other frames.
  void forget_frames();

 private:
  /// The frame to follow those that are ready.
  std::optional<FrameNumber> wanted() const;
  bool has_room() const;
  FrameCache::Focus focus() const;
  void requeue();
  void top_up();

  Course course_;
  std::optional<FrameNumber> count_;
  std::optional<FrameNumber> sought_;  // until it has been taken
  FrameNumber taken_ = 0;
  std::deque<Frame> ready_;

  FrameCache cache_;
  std::size_t frame_bytes_ = 0;  // of the latest
  std::optional<FrameNumber> last_decoded_;
};

}  // namespace blitlens
