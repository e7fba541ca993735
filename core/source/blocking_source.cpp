#include "core/source/blocking_source.hpp"

#include <utility>

#include "core/source/live/live_source.hpp"

namespace blitlens {

BlockingSource::BlockingSource(const Input& file, const DecoderOptions& options,
                               const FileSource::Start& start,
                               std::unique_ptr<ParallelPolicy> policy)
    : source_(std::make_unique<FileSource>(
          file, options, start, [this] { on_change(); }, std::move(policy))) {}

BlockingSource::BlockingSource(std::shared_ptr<FrameProducer> producer,
                               const DecoderOptions& options, Neighbours neighbours) {
  auto live = std::make_unique<LiveSource>(
      std::move(producer), ProducerSetup{options},
      LiveSource::Start{.order = {.neighbours = neighbours}, .is_lossless = true},
      [this] { on_change(); });
  live_ = live.get();
  source_ = std::move(live);
}

std::optional<Frame> BlockingSource::take(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const bool has_ended = live_ != nullptr && live_->count();
    std::optional<Frame> frame = source_->take();
    if (frame) {
      const FrameNumber number = frame->presentation.number;
      const FrameNumber expected = next_.value_or(number);
      next_ = number + 1;
      if (number != expected && number != 0) {
        throw Error("the decoder delivered frame {} when frame {} was expected", number, expected);
      }
      return frame;
    }
    const std::optional<std::string> failure = source_->take_failure();
    if (failure && source().live.value_or(LiveStatus{}).has_timed_out) {
      throw SourceStalled("{}", *failure);
    }
    if (failure) {
      throw Error("{}", *failure);
    }
    if (has_ended) {
      break;
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return has_changed_; });
    has_changed_ = false;
  }
  return std::nullopt;
}

Frame BlockingSource::take() {
  return take({}).value_or(Frame{});
}

void BlockingSource::finish() {
  if (live_ != nullptr) {
    live_->finish();
  }
}

void BlockingSource::on_change() {
  const std::scoped_lock lock(mutex_);
  has_changed_ = true;
  changed_.notify_one();
}

}  // namespace blitlens
