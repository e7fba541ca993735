#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <utility>

#include "core/compare/comparison_job.hpp"

// What a ComparisonJob's caller and its threads share. Both classes are thread-safe.
namespace blitlens {

/// The result of one attempt at a comparison, less the pairs that the caller has already taken.
class ComparisonProgress : Immovable {
 public:
  /// Calls `change` with the result, under a lock.
  void edit(const auto& change) {
    const std::scoped_lock lock(mutex_);
    change(result_);
    if (result_.has_ended()) {
      ended_.notify_all();
    }
  }

  /// The result, with only the pairs that no earlier call has returned. Those that are measured
  /// before the offset is known are held back until then.
  ComparisonResult take() {
    const std::scoped_lock lock(mutex_);
    std::vector<FrameQuality> frames = std::exchange(result_.frames, {});
    ComparisonResult taken = result_;
    (result_.offset ? taken : result_).frames = std::move(frames);
    return taken;
  }

  bool wait_for_end(Duration limit) {
    std::unique_lock lock(mutex_);
    return ended_.wait_for(lock, limit, [this] { return result_.has_ended(); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  ComparisonResult result_;
};

/// Holds workers back as the ComparisonJob::Pace asks. Worker 0 is the one that goes on at a gentle
/// pace.
class PaceGate : Immovable {
 public:
  using Pace = ComparisonJob::Pace;

  void set(Pace pace) {
    const std::scoped_lock lock(mutex_);
    pace_ = pace;
    changed_.notify_all();
  }

  bool admits(std::size_t worker) {
    const std::scoped_lock lock(mutex_);
    return is_admitted(worker);
  }

  void wait_until_admitted(std::size_t worker, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return is_admitted(worker); });
  }

  /// At a gentle pace, waits for twice as long as a piece of work took. Thread priorities do not
  /// reach the GPU, which may have only one decoding engine to share with playback.
  void rest_after(Duration work, const std::stop_token& stop) {
    constexpr Duration longest = std::chrono::milliseconds(250);
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, std::min(2 * work, longest),
                      [this] { return pace_ != Pace::gentle; });
  }

 private:
  bool is_admitted(std::size_t worker) const {
    return pace_ == Pace::full || (pace_ == Pace::gentle && worker == 0);
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Pace pace_ = Pace::full;
};

}  // namespace blitlens
