#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "core/media/index/indexer.hpp"
#include "core/source/frame_source.hpp"
#include "core/source/parallel/parallel_policy.hpp"
#include "core/source/source_decoder.hpp"

namespace blitlens {

/// Decodes a file in the background to keep a FrameQueue filled. Each decoder has its own thread,
/// which never touches GL, and another thread can build the index.
class FileSource final : public FrameSource {
 public:
  struct Start {
    FrameNumber frame = 0;
    PlaybackOrder order;
    CacheSize cache_bytes = 0;
    bool builds_index = false;
    SharedIndex index;  ///< a complete index, if available; parallel decoding needs one
    /// False saves the cache copies, for a reader that never goes back.
    bool fills_cache = true;
    /// With an automatic cache size, each extra decoder adds room for this many frames. Endless
    /// playback needs half a GOP, and x264's and x265's GOPs have up to 250 frames.
    std::size_t frames_per_decoder = 128;
    /// If set, the decoders use the caller's readers, which must outlive this source.
    ReaderFor reader_for;
  };

  /// `on_change` is called on a decoder or indexer thread, without the lock, whenever a frame, a
  /// failure or new status may be available. `policy` controls parallel decoding and must not be
  /// null.
  FileSource(Input input, DecoderOptions options, const Start& start,
             std::function<void()> on_change,
             std::unique_ptr<ParallelPolicy> policy = std::make_unique<AdaptiveParallelPolicy>());

  // A new seek or playback order interrupts decoding that is no longer needed. After a failure, the
  // next seek, or the next playback order that wraps, restarts decoding.
  void set_order(const PlaybackOrder& order) override;
  std::optional<Presentation> peek() const override;
  std::optional<Frame> take() override;
  bool can_catch_up(double speed) const override;
  bool has(FrameNumber number) const override;
  FrameNumber nearest_reachable(FrameNumber number) const override;
  void seek(FrameNumber number) override;
  std::optional<FrameNumber> count() const override;
  void limit_cache(CacheSize size) override;
  SourceStatus source() const override;
  std::optional<std::string> take_failure() override;

 private:
  using Job = FrameQueue::Job;

  void decode_loop(const std::stop_token& stop, int number);
  void work_or_fall_back(const Job& job, SourceDecoder& decoder, const std::stop_token& stop);
  void work(const Job& job, SourceDecoder& decoder, const std::stop_token& stop);
  std::optional<Frame> copy_for_cache(Frame& frame, SourceDecoder& decoder);
  void set_resource_limits(const SourceDecoder& first, const Frame& frame,
                           const std::stop_token& stop);
  void lower_cache_ceiling(std::size_t bytes);
  void publish(SharedIndex index);

  // These are called with mutex_ held.
  void update_decoder_report(DecoderReport report);
  void update_status_from(const SourceDecoder& decoder);
  void check_seek_cost(const SegmentSeek& segment_seek);
  void fail(const Job& job, int decoder, const std::string& why);
  void stop_parallel(std::string why);
  void apply_cache_size();
  void update_parallel_limits();

  const Input input_;
  const DecoderOptions options_;
  const Start start_;
  const std::function<void()> on_change_;
  const std::unique_ptr<ParallelPolicy> policy_;
  FrameCopier copier_;

  mutable std::mutex mutex_;  // guards the fields below, except the threads
  std::condition_variable_any wake_;
  FrameQueue queue_;
  CacheSize cache_size_;
  std::size_t frame_bytes_ = 0;           // known once `max_decoders_` is
  std::size_t cache_ceiling_ = SIZE_MAX;  // the largest cache that fits in memory
  std::optional<int> max_decoders_;       // empty until maximum throughput is first wanted
  double load_ = 0;                       // moving average of decoding time / frame duration
  std::shared_ptr<const MediaInfo> info_;
  DecoderReport decoder_report_;
  SharedIndex index_;                  // may be incomplete
  SharedIndex failed_parallel_index_;  // the index with which parallel decoding was abandoned
  std::string parallel_failure_;
  Damage damage_;
  bool has_failed_ = false;
  std::optional<std::string> failure_;

  // Order matters: each thread is joined before the members above it, which it uses, are destroyed.
  std::jthread indexer_;
  // Started by first_decoder_, and share its stop token.
  std::vector<std::jthread> extra_decoders_;
  std::jthread first_decoder_;
};

}  // namespace blitlens
