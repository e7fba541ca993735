#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "core/media/encode/encoder.hpp"

namespace blitlens {

/// Runs an encoder on its own thread, a few frames behind the caller. An exception on that thread
/// is rethrown by the next call. The destructor drops any queued frames.
class EncoderThread : Immovable {
 public:
  /// `deliver` is called with each packet, on the encoding thread. So is `on_idle`, if it is set,
  /// when no frame has come for a quarter of a second. The encoder must outlive this object.
  EncoderThread(Encoder& encoder, std::function<void(AVPacket&)> deliver,
                std::function<void()> on_idle = {});

  /// Queues a frame for `Encoder::send`. Blocks while the queue is full.
  void send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration);
  /// Ends the stream, and blocks until every packet has been delivered. False if stopped first.
  bool finish(const std::stop_token& stop);

 private:
  struct Job {
    ffmpeg::FramePtr frame;  ///< null to end the stream
    std::int64_t time = 0;
    std::int64_t duration = 0;
  };

  void run(const std::stop_token& stop);
  bool stays_idle(const std::stop_token& stop);
  std::optional<Job> take(const std::stop_token& stop);

  Encoder* encoder_;
  const std::function<void(AVPacket&)> deliver_;
  const std::function<void()> on_idle_;

  std::mutex mutex_;  // guards the fields down to the thread
  std::condition_variable_any changed_;
  std::deque<Job> jobs_;
  bool has_ended_ = false;
  std::exception_ptr failure_;

  std::jthread thread_;
};

}  // namespace blitlens
