#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "core/source/frame_source.hpp"
#include "core/source/live/batch_queue.hpp"
#include "core/source/live/frame_tap.hpp"
#include "core/source/live/live_queue.hpp"

namespace blitlens {

/// Takes frames from a FrameProducer on a thread of its own, and serves them through a LiveQueue.
/// A live source can seek only among the frames in its cache. While the latest arrival is a batch,
/// a BatchQueue serves the frames instead.
class LiveSource final : public FrameSource {
 public:
  struct Start {
    PlaybackOrder order;
    CacheSize cache_bytes = 0;
    /// Every frame is served, however late. The producer then has to wait, or to drop frames.
    bool is_lossless = false;
    FrameNumber first_number = 0;
  };

  /// `on_change` is called on the source's thread, without the lock, whenever a frame, a failure or
  /// new status may be available.
  LiveSource(std::shared_ptr<FrameProducer> producer, ProducerSetup setup, const Start& start,
             std::function<void()> on_change);
  ~LiveSource() override;

  void set_order(const PlaybackOrder& order) override;
  std::optional<Presentation> peek() const override;
  std::optional<Frame> take() override;
  /// Always false: a sender that waits loses no frames, and in real time they drop themselves.
  bool can_catch_up(double /*speed*/) const override { return false; }
  bool has(FrameNumber number) const override;
  FrameNumber nearest_reachable(FrameNumber number) const override;
  void seek(FrameNumber number) override;
  std::optional<FrameNumber> count() const override;
  void limit_cache(CacheSize size) override;
  SourceStatus source() const override;
  std::optional<std::string> take_failure() override;

  // Thread-safe versions of the LiveQueue methods of the same names.
  std::optional<Clock::time_point> arrival_of_taken() const;
  Clock::time_point end_of_wait() const;
  FrameNumber position() const;
  std::vector<Frame> recent_frames(std::size_t most) const;

  /// See LiveStatus::is_real_time.
  bool is_real_time() const;
  /// See LiveStatus::batch_serial.
  std::uint64_t batch_serial() const;
  /// Whether the producer has left frames out just before this one, in order to catch up.
  bool follows_a_skip(FrameNumber number) const;
  /// See FrameProducer::finish.
  void finish() { producer_->finish(); }

  // The rest is for one thread. None of it closes the producer's connection.

  /// Goes on with another decoder or device. Waits for the frame that is being decoded.
  void restart(ProducerSetup setup);
  /// Stops until `restart`, and lets go of all memory that belongs to a device.
  void release_devices();
  /// Stops until `restart`, after which the frames from `number` on that `release_devices` has
  /// discarded are decoded again. Returns whether `number` can then be reached.
  bool recover_from(FrameNumber number);
  /// A new source that goes on in place of this one, whose thread and memory may be held up by a
  /// stuck kernel. It goes back to frame `number` if it can. Does not block, but destroying this
  /// source afterwards may.
  std::unique_ptr<LiveSource> successor(ProducerSetup setup, FrameNumber number);

 private:
  LiveSource(std::shared_ptr<FrameProducer> producer, ProducerSetup setup, const Start& start,
             std::function<void()> on_change, std::shared_future<void> predecessor);

  void run(const std::stop_token& stop, const ProducerSetup& setup);
  bool has_ended() const;
  bool wait_for_room(const std::stop_token& stop);
  void receive(const std::stop_token& stop, const ProducerSetup& setup);
  void copy_newest(const ProducedFrame& produced, bool is_a_copy, const ProducerSetup& setup);
  std::optional<Frame> try_to_keep(const Frame& frame);
  void lower_cache_ceiling(std::size_t bytes);
  void apply_cache_size();  // called with mutex_ held

  const std::shared_ptr<FrameProducer> producer_;
  const std::function<void()> on_change_;
  const Start start_;
  const std::shared_ptr<FrameTap> frame_tap_ = std::make_shared<FrameTap>();
  const std::shared_ptr<LiveTap> tap_;  // the producer's, or else `frame_tap_`
  // Both are ready once a thread has left the producer: that of the source that this one replaces,
  // if it has the same producer, and this one's.
  const std::shared_future<void> predecessor_;
  std::shared_future<void> finished_;

  mutable std::mutex mutex_;  // guards the fields below, except the thread
  std::condition_variable_any wake_;
  LiveQueue queue_;
  std::optional<BatchQueue> batch_;
  CacheSize cache_size_;
  std::size_t cache_ceiling_ = SIZE_MAX;  // the largest cache that fits in memory
  std::size_t largest_frame_ = 0;
  ProducerStatus status_;
  std::int64_t skipped_ = 0;             // the frames that the producer left out before its latest
  std::deque<FrameNumber> after_skips_;  // the latest few frames that came after a skip
  bool has_reported_failure_ = false;

  std::jthread thread_;
};

}  // namespace blitlens
