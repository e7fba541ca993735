#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <stop_token>
#include <thread>

namespace blitlens::python {

/// Runs calls from any Python threads one at a time, on a thread of its own. Python's main thread
/// is then free to handle signals, such as that of Ctrl-C, while a call blocks.
class CallThread {
 public:
  /// `at_end` runs on the thread after its last call.
  explicit CallThread(std::function<void()> at_end);

  /// Long calls must end soon after this token's stop is requested.
  std::stop_token stop_token() const { return stop_.get_token(); }

  /// Needs the GIL, releases it until `call` has run, and passes on its exception. If a signal's
  /// handler raises an exception meanwhile, this closes the thread and passes on that one.
  void run(std::function<void()> call);

  /// Stops the running call, makes all others throw, and joins the thread. Needs the GIL.
  void close();

  CallThread(const CallThread&) = delete;
  CallThread& operator=(const CallThread&) = delete;
  ~CallThread() { stop_.request_stop(); }

 private:
  void run_calls();

  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any has_calls_;
  std::deque<std::packaged_task<void()>> calls_;
  std::once_flag joined_;
  std::jthread thread_;
};

}  // namespace blitlens::python
