#include "core/media/indexer.hpp"

#include <utility>

#include <sys/resource.h>

namespace blitlens {

Indexer::Indexer(const Input& input, std::function<void(SharedIndex)> publish)
    : publish_(std::move(publish)),
      thread_([this, input](const std::stop_token& stop) { run(stop, input); }) {}

void Indexer::start_again_by_decoding() {
  const std::scoped_lock lock(mutex_);
  must_decode_ = true;
  wake_.notify_one();
}

void Indexer::run(const std::stop_token& stop, const Input& input) {
  // On Linux this lowers only this thread, and the decoder threads that it starts.
  setpriority(PRIO_PROCESS, 0, 10);
  try {
    std::function<void(SharedIndex)> on_progress = publish_;
    if (SharedIndex scanned = index_by_scanning(input, stop)) {
      publish_(std::move(scanned));
      on_progress = {};  // the whole of a flawed one serves better than a part
      std::unique_lock lock(mutex_);
      wake_.wait(lock, stop, [this] { return must_decode_; });
    }
    if (SharedIndex decoded =
            stop.stop_requested() ? nullptr : index_by_decoding(input, stop, on_progress)) {
      publish_(std::move(decoded));
    }
  } catch (const std::exception&) {
    return;  // The reader meets the same fault and reports it, or does without an index.
  }
}

}  // namespace blitlens
