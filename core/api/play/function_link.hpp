#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "core/source/remote/receiver.hpp"
#include "core/source/remote/sender.hpp"

namespace blitlens::api {

/// The viewer's connection to the function that a program gave to `play`. A thread of its own reads
/// the results, and notices at once when the program fails or ends. Thread-safe.
class FunctionLink : Immovable {
 public:
  /// `request` is the receiver's play request.
  FunctionLink(std::shared_ptr<remote::Receiver> results, remote::Message request);

  bool takes_cuda_frames() const { return (flags_ & remote::play_takes_cuda_frames) != 0; }
  bool may_skip_frames() const { return (flags_ & remote::play_skips_no_frame) == 0; }
  /// Chooses the device for results in CUDA memory.
  void use_device(int ordinal) { results_->use_device(ordinal); }

  /// Sends a frame, and blocks for its result, which has its `function_time`. A frame in CUDA
  /// memory is on the current device. Empty if `stop` is requested or the function has failed.
  std::optional<Frame> call(const Frame& input, const std::stop_token& stop);

  /// Why the function no longer runs, as a sentence. Empty while it does.
  std::string failure() const;
  /// Its stop is requested once `failure` is set.
  std::stop_token failure_token() const { return failed_.get_token(); }

 private:
  void read_results(const std::stop_token& stop);
  void fail(const std::string& why);

  const std::shared_ptr<remote::Receiver> results_;
  const std::uint64_t flags_;
  remote::Sender inputs_;
  std::stop_source failed_;

  mutable std::mutex mutex_;  // guards the fields below, except the thread
  std::condition_variable_any changed_;
  bool is_in_call_ = false;
  std::uint64_t request_ = 0;
  std::optional<Frame> result_;  // of the latest request
  std::string failure_;

  std::jthread thread_;
};

}  // namespace blitlens::api
