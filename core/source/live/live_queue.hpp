#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "core/source/frame_cache.hpp"
#include "core/source/live/frame_producer.hpp"
#include "core/source/playback_order.hpp"

namespace blitlens {

/// The latest frames of a live source, backed by a cache of earlier ones. In real time the newest
/// frame overtakes any that is still waiting. Otherwise every frame is served in turn, and the
/// producer waits for room. This class has no thread, and never blocks. LiveSource holds a mutex
/// around every call.
class LiveQueue {
 public:
  /// How long a frame waits for its successor, which the deinterlacer reads, before it is served
  /// without one.
  static constexpr Duration longest_wait_for_next = std::chrono::milliseconds(250);

  /// With `is_lossless`, no frame is ever overtaken, or served without a successor that is to come.
  LiveQueue(FrameNumber first, const PlaybackOrder& order, bool is_lossless)
      : order_(order),
        is_lossless_(is_lossless),
        is_real_time_(!is_lossless),
        position_(first - 1),
        highest_taken_(first - 1),
        accounted_(first - 1),
        end_(first) {}

  // Called by the player.

  void set_order(const PlaybackOrder& order);
  const PlaybackOrder& order() const { return order_; }
  /// The next frame, or null if it is not ready. Valid until the next non-const call.
  const Frame* peek(Clock::time_point now) const;
  std::optional<Frame> take(Clock::time_point now);
  /// When the frame that was taken last arrived. Empty if it was not taken as it came.
  std::optional<Clock::time_point> arrival_of_taken() const { return arrival_of_taken_; }
  /// When a frame that is waiting for its successor will be ready anyway, or `never`.
  Clock::time_point end_of_wait() const;

  bool has(FrameNumber number) const { return find(number) != nullptr; }
  /// `number` if it is in memory. Otherwise the next such frame in the direction of the move, so
  /// that a step crosses a gap, or failing that the last one in that direction.
  FrameNumber nearest_reachable(FrameNumber number) const;
  void seek(FrameNumber number);
  /// The number of the frame that was taken last, or one less than the first.
  FrameNumber position() const { return position_; }
  /// Up to `most` consecutive frames of one format and memory, which end with that frame.
  std::vector<Frame> recent_frames(std::size_t most) const;

  const CacheReport& cache() const { return cache_.report(); }
  void limit_cache(std::size_t bytes) { cache_.set_limit(bytes, focus()); }
  /// Lets go of every frame except the cached copies, and of those too if any is in CUDA memory.
  void release_device_frames();
  /// The first of the latest few frames that is not in memory, from `number` on. In real time none
  /// counts as lost, since a newer one will replace it.
  std::optional<Presentation> first_lost_from(FrameNumber number) const;
  /// The same if every frame were gone from memory.
  std::optional<Presentation> first_recent_from(FrameNumber number) const;
  /// Says that the frames from `number` on will arrive again.
  void expect_again_from(FrameNumber number);

  /// The number that the next frame to arrive gets.
  FrameNumber end() const { return end_; }
  Duration newest_time() const { return newest_time_; }
  std::int64_t dropped() const { return dropped_; }
  Duration jitter() const { return is_real_time_ ? jitter_ : Duration{}; }

  // Called by the producer's thread.

  void set_real_time(bool is_real_time);
  bool has_room() const;
  /// Adds the frame whose number is `end()`.
  void add(ProducedFrame produced, Clock::time_point now);
  /// Says that no frame will follow.
  void close() { has_ended_ = true; }
  /// Whether the newest frame is worth copying for the cache.
  bool would_keep(std::size_t bytes) const;
  void keep(Frame copy, std::size_t bytes);

 private:
  bool is_paused() const { return !order_.wraps; }
  FrameCache::Focus focus() const;
  const ProducedFrame* find_recent(FrameNumber number) const;
  const Frame* find(FrameNumber number) const;
  std::vector<FrameRange> reachable() const;
  std::optional<FrameNumber> next_number(Clock::time_point now) const;
  Frame with_its_neighbours(FrameNumber number) const;
  void trim();

  PlaybackOrder order_;
  bool is_lossless_;
  bool is_real_time_;
  bool has_ended_ = false;

  // Consecutive frames, up to the newest: those to be served, and the neighbours that they need.
  std::deque<ProducedFrame> recent_;
  std::deque<Presentation> latest_;  // of the newest few frames, even if they are gone
  FrameCache cache_{0};
  bool has_cached_cuda_frames_ = false;

  std::optional<FrameNumber> sought_;
  std::optional<Frame> taken_;
  std::optional<Clock::time_point> arrival_of_taken_;
  FrameNumber position_;
  FrameNumber highest_taken_;
  FrameNumber accounted_;  // the frames up to here were taken, dropped or passed in a pause

  FrameNumber end_;
  Duration newest_time_{};
  Clock::time_point newest_added_at_;
  std::int64_t dropped_ = 0;
  Duration jitter_{};
};

}  // namespace blitlens
