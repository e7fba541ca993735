#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "core/media/index/frame_reader.hpp"

namespace blitlens {

/// A FrameReader on a thread of its own, which decodes the frames that have been requested while
/// the caller works on earlier ones. The frames are the decoder's own, and not copies. The file is
/// opened at the first request. The methods are for one thread.
class ReadAhead : Immovable {
 public:
  /// The most frames that may be requested or held at once.
  static constexpr int depth = 3;

  /// `index` may be null.
  ReadAhead(Input input, DecoderOptions options, SharedIndex index);

  void use_index(SharedIndex index);
  /// A frame that is requested twice in a row is decoded once.
  void request(FrameNumber number);
  /// Blocks for the oldest request's frame. Empty if `stop` is requested. Throws the reader's
  /// error.
  std::optional<Frame> take(const std::stop_token& stop);
  /// Forgets all requests, and stops decoding for them.
  void cancel();

  // These describe the reader as it was when it gave the frame that was taken last.
  const MediaInfo& info() const { return info_; }
  const DecoderReport& decoder() const { return taken_.decoder; }
  const Damage& damage() const { return taken_.damage; }

 private:
  struct Result {
    std::optional<Frame> frame;
    std::exception_ptr error;
    DecoderReport decoder;
    Damage damage;
  };

  void run(const Input& input, const DecoderOptions& options, const std::stop_token& stop);

  MediaInfo info_;  // written once, before the first result
  Result taken_;

  std::mutex mutex_;  // guards the next three fields
  SharedIndex index_;
  std::deque<FrameNumber> requests_;
  std::deque<Result> results_;
  std::atomic<int> cancellations_ = 0;
  std::condition_variable_any changed_;
  std::jthread thread_;
};

}  // namespace blitlens
