#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "core/media/video_reader.hpp"
#include "core/pipeline/frame_queue.hpp"

namespace blitlens {

class FrameCopier;

/// What is known so far about a file that is being played.
struct Source {
  std::shared_ptr<const MediaInfo> info;
  SharedIndex index;  ///< null until it is complete, and while it is known to be wrong
  DecoderReport decoder;
  CacheReport cache;
};

/// Keeps a FrameQueue supplied from a file, on a thread that never touches GL. A second thread
/// builds the index meanwhile. No call waits for either.
class Feed : Immovable {
 public:
  struct Start {
    FrameNumber frame = 0;
    Course course;
    std::size_t cache_bytes = 0;
    bool builds_index = false;
  };

  /// `on_change` is called on those threads whenever another call would answer differently.
  Feed(const Input& input, const DecoderOptions& options, const Start& start,
       std::function<void()> on_change);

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
  void decode_loop(const std::stop_token& stop, const Input& input, const DecoderOptions& options);
  void work_towards(const FrameQueue::Job& job, VideoReader& reader, FrameCopier& copier,
                    const std::stop_token& stop);
  std::optional<Frame> copy_for_cache(Frame& frame, FrameCopier& copier);
  void lower_cache_ceiling(std::size_t bytes);
  void index_file(const std::stop_token& stop, const Input& input);
  void publish(SharedIndex index);

  const std::function<void()> on_change_;

  mutable std::mutex mutex_;  // guards the fields down to the threads
  std::condition_variable_any wake_;
  std::condition_variable_any wake_indexer_;
  FrameQueue queue_;
  std::size_t cache_ceiling_ = SIZE_MAX;  // what there is memory for
  double load_ = 0;                       // recent decoding time over real time
  std::shared_ptr<const MediaInfo> info_;
  DecoderReport decoder_report_;
  SharedIndex index_;  // may be incomplete
  SharedIndex refuted_index_;
  bool has_failed_ = false;
  std::optional<std::string> failure_;

  std::jthread decoder_;
  std::jthread indexer_;
};

}  // namespace blitlens
