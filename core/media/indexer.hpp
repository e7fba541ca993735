#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "core/base/ownership.hpp"
#include "core/media/frame_index.hpp"

namespace blitlens {

/// Builds a file's index on a thread of low priority: from the packets if they tell enough, and
/// otherwise by decoding. A file that it cannot read gets none.
class Indexer : Immovable {
 public:
  /// `publish` is called on that thread with each index, which replaces the one before.
  Indexer(const Input& input, std::function<void(SharedIndex)> publish);

  /// For when the one from the packets has turned out wrong.
  void start_again_by_decoding();

 private:
  void run(const std::stop_token& stop, const Input& input);

  const std::function<void(SharedIndex)> publish_;
  std::mutex mutex_;  // guards the flag
  std::condition_variable_any wake_;
  bool must_decode_ = false;
  std::jthread thread_;
};

}  // namespace blitlens
