#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "core/media/indexer.hpp"
#include "core/pipeline/feed_decoder.hpp"

namespace blitlens {

/// What is known so far about a file that is being played.
struct Source {
  std::shared_ptr<const MediaInfo> info;
  SharedIndex index;  ///< null until it is complete
  DecoderReport decoder;
  CacheReport cache;
  RelayReport relay;
  std::string relay_failure;  ///< why one decoder has had to go on alone, if it has
  Damage damage;
};

/// Keeps a FrameQueue supplied from a file. Each decoder has a thread, which never touches GL, and
/// another builds the index meanwhile. No call waits for any of them.
class Feed : Immovable {
 public:
  struct Start {
    FrameNumber frame = 0;
    Course course;
    std::size_t cache_bytes = 0;  ///< also for what several decoders do ahead
    bool builds_index = false;
    SharedIndex index;        ///< a complete one, if it is at hand. Several decoders need one
    bool fills_cache = true;  ///< one that never turns back can spare the copies
    /// So many share a hurried course at once. By default as many as help, once one falls behind.
    std::optional<int> decoders;
  };

  /// `on_change` is called on those threads whenever another call would answer differently.
  Feed(Input input, DecoderOptions options, const Start& start, std::function<void()> on_change);

  // As FrameQueue's. Work for an earlier seek or course is interrupted.
  void seek(FrameNumber number);
  void steer(const Course& course);
  bool has(FrameNumber number) const;
  std::optional<Presentation> peek() const;
  std::optional<Frame> take();

  /// Frames on a GPU get no more than a quarter of the memory that it had free.
  void limit_cache(std::size_t bytes);

  /// Whether frames come faster than at this speed, so that dropping one gains anything.
  bool can_catch_up(double speed) const;

  Source source() const;

  /// Why decoding stopped, once, and only after the frames before that have been taken.
  /// The next seek or course that wraps tries again.
  std::optional<std::string> take_failure();

 private:
  using Job = FrameQueue::Job;

  void decode_loop(const std::stop_token& stop, int number);
  void work_or_fall_back(const Job& job, FeedDecoder& decoder, const std::stop_token& stop);
  void work(const Job& job, FeedDecoder& decoder, const std::stop_token& stop);
  std::optional<Frame> copy_for_cache(Frame& frame, FeedDecoder& decoder);
  void size_up(const FeedDecoder& first, const Frame& frame, const std::stop_token& stop);
  void lower_cache_ceiling(std::size_t bytes);
  void publish(SharedIndex index);

  // With the lock held.
  void learn_from(const FeedDecoder& decoder);
  void weigh(const Jump& jump);
  void fail(const Job& job, int decoder, const std::string& why);
  void stop_relay(std::string why);
  void settle_relay_terms();

  const Input input_;
  const DecoderOptions options_;
  const Start start_;
  const std::function<void()> on_change_;
  FrameCopier copier_;

  mutable std::mutex mutex_;  // guards the fields down to the threads
  std::condition_variable_any wake_;
  FrameQueue queue_;
  std::size_t cache_ceiling_ = SIZE_MAX;  // what there is memory for
  std::optional<int> most_decoders_;      // unknown until the course is first hurried
  double load_ = 0;                       // one decoder's recent time over real time
  std::shared_ptr<const MediaInfo> info_;
  DecoderReport decoder_report_;
  SharedIndex index_;         // may be incomplete
  SharedIndex unsplittable_;  // the one with which a relay has failed, or would
  std::string relay_failure_;
  Damage damage_;
  JumpToll toll_;
  bool has_failed_ = false;
  std::optional<std::string> failure_;

  // Each is stopped before those above it, which it uses.
  std::jthread indexer_;
  std::vector<std::jthread> further_decoders_;  // started by the first, and stopped with it
  std::jthread first_decoder_;
};

}  // namespace blitlens
