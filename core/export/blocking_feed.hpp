#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/pipeline/feed.hpp"

namespace blitlens {

/// A Feed that is waited for, on a course that goes forwards and wraps.
class BlockingFeed : Immovable {
 public:
  BlockingFeed(const Input& file, const DecoderOptions& options, const Feed::Start& start)
      : feed_(file, options, start, [this] { on_change(); }) {}

  Source source() const { return feed_.source(); }

  /// Checks that it is the next in the file, or frame 0 again. Empty only if stopped.
  std::optional<Frame> take(const std::stop_token& stop);
  Frame take();

 private:
  void on_change();

  std::mutex mutex_;  // guards the flag
  std::condition_variable_any changed_;
  bool has_changed_ = false;
  std::optional<FrameNumber> next_;
  Feed feed_;
};

}  // namespace blitlens
