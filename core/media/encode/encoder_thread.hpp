#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "core/media/encode/encoder.hpp"

namespace blitlens {

/// Runs an encoder a few frames behind its caller. What fails there is thrown by the next call.
/// Destroying it drops the frames that wait.
class EncoderThread : Immovable {
 public:
  /// `deliver` gets each packet, on the thread. The encoder outlives this.
  EncoderThread(Encoder& encoder, std::function<void(AVPacket&)> deliver);

  /// As Encoder's. Waits for room.
  void send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration);
  /// Waits until every packet has been delivered. False if it was stopped first.
  bool finish(const std::stop_token& stop);

 private:
  struct Job {
    ffmpeg::FramePtr frame;  ///< null for the end
    std::int64_t time = 0;
    std::int64_t duration = 0;
  };

  void run(const std::stop_token& stop);
  std::optional<Job> take(const std::stop_token& stop);

  Encoder* encoder_;
  const std::function<void(AVPacket&)> deliver_;

  std::mutex mutex_;  // guards the fields down to the thread
  std::condition_variable_any changed_;
  std::deque<Job> jobs_;
  bool has_ended_ = false;
  std::exception_ptr failure_;

  std::jthread thread_;
};

}  // namespace blitlens
