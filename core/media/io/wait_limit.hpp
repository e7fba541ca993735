#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/input_kind.hpp"

namespace blitlens {

/// Ends FFmpeg's waits for a server or device: at a deadline, when a stop is requested, or when the
/// waiting thread's InterruptScope says so. It must outlive whatever has its `callback`.
class WaitLimit : Immovable {
 public:
  explicit WaitLimit(std::stop_token stop = {}) : stop_(std::move(stop)) {}

  /// Replaces the token. Nothing may be waiting.
  void stop_on(std::stop_token stop) { stop_ = std::move(stop); }
  /// Sets the deadline to this far from now. With none, there is no deadline.
  void allow(std::optional<Duration> time);
  /// Allows a moment for saying goodbye to a server, even after a stop.
  void allow_closing();

  AVIOInterruptCB callback();
  bool is_stopped() const;
  bool is_over() const;
  /// Throws if a stop has been requested, or the deadline has passed. `silence` words the latter,
  /// as in "has sent nothing".
  void check(std::string_view silence) const;

  /// Runs `connect`, which returns FFmpeg's status, and throws unless it succeeds within the limit.
  /// Nothing can interrupt a name lookup, so it runs on a thread that may be left behind. It must
  /// therefore own all that it uses, including this object.
  void connect(std::function<int()> connect);

 private:
  std::stop_token stop_;
  std::atomic<Duration> allowed_;
  std::atomic<Clock::time_point> deadline_ = never;
  std::atomic<bool> is_closing_ = false;
  std::atomic<bool> is_abandoned_ = false;
};

/// FFmpeg's description of a status, with the error that it logged if that says more.
std::string describe_failure(int status, const std::string& logged);

}  // namespace blitlens
