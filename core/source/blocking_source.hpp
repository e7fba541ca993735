#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/base/error.hpp"
#include "core/source/file_source.hpp"
#include "core/source/live/frame_producer.hpp"

namespace blitlens {

class LiveSource;

/// A live source has sent nothing for as long as StreamOptions::stall_timeout allows.
class SourceStalled : public Error {
 public:
  using Error::Error;
};

/// A FrameSource whose `take` blocks until there is a frame, and which serves every frame in order.
/// Use it from one thread.
class BlockingSource : Immovable {
 public:
  /// Reads a file. The playback order must be forwards. Unless it wraps, no frame may be taken
  /// after the last.
  BlockingSource(
      const Input& file, const DecoderOptions& options, const FileSource::Start& start,
      std::unique_ptr<ParallelPolicy> policy = std::make_unique<AdaptiveParallelPolicy>());
  /// Reads a live source, such as a StreamProducer. Its frames are numbered from 0.
  BlockingSource(std::shared_ptr<FrameProducer> producer, const DecoderOptions& options,
                 Neighbours neighbours = {});

  SourceStatus source() const { return source_->source(); }

  /// Whether `take` would return a frame without waiting.
  bool is_ready() const { return source_->peek().has_value(); }
  /// Blocks until the next frame is ready. Returns empty if `stop` is requested, and at the end of
  /// a live source. Throws, after all earlier frames, if reading or decoding fails, or if the frame
  /// is neither the next one nor frame 0 after a wrap.
  std::optional<Frame> take(const std::stop_token& stop);
  Frame take();

  /// Stops reading a live source, so that it ends after the frames that have already arrived. Any
  /// thread may call it.
  void finish();

 private:
  void on_change();

  std::mutex mutex_;  // guards has_changed_
  std::condition_variable_any changed_;
  bool has_changed_ = false;
  std::optional<FrameNumber> next_;
  std::unique_ptr<FrameSource> source_;
  LiveSource* live_ = nullptr;  // `source_`, if that is live
};

}  // namespace blitlens
