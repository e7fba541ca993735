#include "core/compare/read_ahead.hpp"

#include <utility>

#include "core/base/error.hpp"
#include "core/base/interrupt_scope.hpp"

namespace blitlens {

ReadAhead::ReadAhead(Input input, DecoderOptions options, SharedIndex index)
    : index_(std::move(index)) {
  options.frames_held = depth;
  thread_ = std::jthread([this, input = std::move(input), options = std::move(options)](
                             const std::stop_token& stop) { run(input, options, stop); });
}

void ReadAhead::use_index(SharedIndex index) {
  const std::scoped_lock lock(mutex_);
  index_ = std::move(index);
}

void ReadAhead::request(FrameNumber number) {
  const std::scoped_lock lock(mutex_);
  requests_.push_back(number);
  changed_.notify_all();
}

std::optional<Frame> ReadAhead::take(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [this] { return !results_.empty(); });
  if (stop.stop_requested()) {
    return std::nullopt;
  }
  taken_ = std::move(results_.front());
  results_.pop_front();
  if (taken_.error) {
    std::rethrow_exception(taken_.error);
  }
  return std::exchange(taken_.frame, std::nullopt);
}

void ReadAhead::cancel() {
  const std::scoped_lock lock(mutex_);
  requests_.clear();
  results_.clear();
  ++cancellations_;
}

void ReadAhead::run(const Input& input, const DecoderOptions& options,
                    const std::stop_token& stop) {
  const InterruptScope scope(stop);
  std::optional<FrameReader> reader;
  std::optional<Frame> latest;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !requests_.empty(); }) &&
         !stop.stop_requested()) {
    const FrameNumber number = requests_.front();
    requests_.pop_front();
    const SharedIndex index = index_;
    const auto is_cancelled = [&, before = cancellations_.load()] {
      return stop.stop_requested() || cancellations_ != before;
    };
    lock.unlock();

    Result result;
    try {
      if (!reader) {
        info_ = reader.emplace(input, options).info();
      }
      reader->use_index(index);
      if (!latest || latest->presentation.number != number) {
        latest.reset();
        latest = reader->read(number, is_cancelled);
      }
      if (!latest) {
        throw Error("{}: frame {} cannot be decoded", input.path.string(), number);
      }
      result = {.frame = latest, .decoder = reader->decoder(), .damage = reader->damage()};
    } catch (const std::exception&) {
      result.error = std::current_exception();
    }

    lock.lock();
    if (!is_cancelled()) {
      results_.push_back(std::move(result));
      changed_.notify_all();
    }
  }
  lock.unlock();  // closing a decoder is slow
}

}  // namespace blitlens
