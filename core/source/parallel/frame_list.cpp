#include "core/source/parallel/frame_list.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "core/base/error.hpp"

namespace blitlens {
namespace {

/// Passes frames from the decoders' threads to the caller's. It holds one frame of each thread at
/// most, because NVDEC has few surfaces.
class FrameChannel {
 public:
  explicit FrameChannel(int threads) : threads_(threads) {}

  void put(int thread, const Frame& frame, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const bool has_room = changed_.wait(lock, stop, [&] {
      return std::ranges::find(waiting_, thread, &Waiting::thread) == waiting_.end();
    });
    if (has_room) {
      waiting_.push_back({thread, frame});
      changed_.notify_all();
    }
  }

  void end_thread(const std::optional<Refusal>& failure) {
    const std::scoped_lock lock(mutex_);
    if (failure && failure_.empty()) {
      failure_ = failure->reason;
    }
    --threads_;
    changed_.notify_all();
  }

  /// Empty once all threads have ended.
  std::optional<Frame> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty() || threads_ == 0; });
    if (waiting_.empty()) {
      return std::nullopt;
    }
    Frame frame = std::move(waiting_.front().frame);
    waiting_.pop_front();
    changed_.notify_all();
    return frame;
  }

  /// Call only after all threads have ended.
  const std::string& failure() const { return failure_; }

 private:
  struct Waiting {
    int thread = 0;
    Frame frame;
  };

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Waiting> waiting_;
  int threads_;
  std::string failure_;
};

}  // namespace

std::vector<FrameGroup> group_by_gop(std::span<const FrameNumber> numbers,
                                     const FrameIndex& index) {
  std::vector<FrameGroup> groups;
  std::optional<FrameNumber> latest_key;
  for (const FrameNumber number : std::set(numbers.begin(), numbers.end())) {
    const FrameNumber key = index.seek_point_for(number).value_or(SeekPoint{}).number;
    if (key != latest_key) {
      groups.emplace_back();
      latest_key = key;
    }
    groups.back().numbers.push_back(number);
    groups.back().cost = number + 1 - key;
  }
  return groups;
}

void read_group(FrameReader& reader, const FrameGroup& group, const UseFrame& use,
                const std::stop_token& stop) {
  reader.plan_to_read(group.numbers);
  for (const FrameNumber number : group.numbers) {
    const std::optional<Frame> frame = reader.read(number, [&] { return stop.stop_requested(); });
    if (stop.stop_requested()) {
      break;
    }
    if (!frame) {
      throw Error("{}: frame {} cannot be decoded", reader.info().input.path.string(), number);
    }
    use(*frame);
  }
  reader.plan_to_read({});
}

std::string read_in_parallel(std::vector<FrameGroup> groups, int threads,
                             const ReaderFor& reader_for, const UseFrame& use,
                             const std::stop_token& stop_all) {
  // With the longest groups first, the threads end at nearly the same time.
  std::ranges::sort(groups, std::greater{}, &FrameGroup::cost);
  std::atomic<std::size_t> next_group = 0;
  std::stop_source all_taken;  // so that the end does not wait for a reader that is still opening
  FrameChannel channel(threads);
  const auto work = [&](const std::stop_token& stop, int thread) {
    channel.end_thread(refusal_from([&] {
      FrameReader* reader = reader_for(thread, all_taken.get_token());
      while (reader != nullptr && !stop.stop_requested()) {
        const std::size_t group = next_group++;
        if (group + 1 >= groups.size()) {
          all_taken.request_stop();
        }
        if (group >= groups.size()) {
          break;
        }
        read_group(
            *reader, groups[group], [&](const Frame& frame) { channel.put(thread, frame, stop); },
            stop);
      }
    }));
  };
  std::vector<std::jthread> workers;
  workers.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    workers.emplace_back(work, thread);
  }
  const std::stop_callback on_stop(stop_all, [&] {
    std::ranges::for_each(workers, &std::jthread::request_stop);
    all_taken.request_stop();
  });
  while (const std::optional<Frame> frame = channel.take()) {
    use(*frame);
  }
  return channel.failure();
}

}  // namespace blitlens
