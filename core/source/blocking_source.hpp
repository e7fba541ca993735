#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/source/file_source.hpp"

namespace blitlens {

/// A FileSource whose `take` blocks until a frame is decoded. The playback order must be
/// forwards. Unless it wraps, no frame may be taken after the last. Use it from one thread.
class BlockingSource : Immovable {
 public:
  BlockingSource(
      const Input& file, const DecoderOptions& options, const FileSource::Start& start,
      std::unique_ptr<ParallelPolicy> policy = std::make_unique<AdaptiveParallelPolicy>())
      : file_source_(file, options, start, [this] { on_change(); }, std::move(policy)) {}

  SourceStatus source() const { return file_source_.source(); }

  /// Whether `take` would return without waiting.
  bool is_ready() const { return file_source_.peek().has_value(); }
  /// Blocks until the next frame is ready, and returns empty only if `stop` is requested. Throws if
  /// decoding fails, or if the frame is neither the next in the file nor frame 0 after a wrap.
  std::optional<Frame> take(const std::stop_token& stop);
  Frame take();

 private:
  void on_change();

  std::mutex mutex_;  // guards has_changed_
  std::condition_variable_any changed_;
  bool has_changed_ = false;
  std::optional<FrameNumber> next_;
  FileSource file_source_;
};

}  // namespace blitlens
