#include "core/source/live/frame_tap.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <utility>

#include "core/source/frame_copier.hpp"

namespace blitlens {

class FrameTap::Reader final : public FrameProducer {
 public:
  void add(const ProducedFrame& produced, const ProducerStatus& source) {
    constexpr std::size_t most_bytes = std::size_t{512} << 20;
    const std::scoped_lock lock(mutex_);
    if (is_finished_) {
      return;
    }
    status_.info = source.info;
    status_.decoder = source.decoder;
    status_.live.connection = Connection::receiving;
    if (bytes_ >= most_bytes) {
      ++status_.live.received;
      ++status_.live.dropped;
      return;
    }
    bytes_ += FrameCopier::footprint(produced.frame);
    frames_.push_back(produced);
    changed_.notify_one();
  }

  void configure(const ProducerSetup& /*setup*/) override {}

  std::optional<ProducedFrame> next(const std::stop_token& stop) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return is_finished_ || !frames_.empty(); });
    if (frames_.empty()) {
      status_.live.connection = is_finished_ ? Connection::ended : status_.live.connection;
      return std::nullopt;
    }
    ProducedFrame produced = std::move(frames_.front());
    frames_.pop_front();
    bytes_ -= FrameCopier::footprint(produced.frame);
    Duration& time = produced.frame.presentation.time;
    first_time_ = first_time_.value_or(time);
    time -= *first_time_;
    return produced;
  }

  Frame keep(const Frame& frame) override { return frame; }

  ProducerStatus status() const override {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

  void finish() override {
    const std::scoped_lock lock(mutex_);
    is_finished_ = true;
    changed_.notify_one();
  }

 private:
  mutable std::mutex mutex_;  // guards the fields below
  std::condition_variable_any changed_;
  std::deque<ProducedFrame> frames_;
  std::size_t bytes_ = 0;
  std::optional<Duration> first_time_;
  ProducerStatus status_;
  bool is_finished_ = false;
};

std::shared_ptr<FrameProducer> FrameTap::open(StreamOptions /*options*/) {
  const auto reader = std::make_shared<Reader>();
  const std::scoped_lock lock(mutex_);
  if (is_closed_) {
    reader->finish();
  }
  std::erase_if(readers_, [](const std::weak_ptr<Reader>& old) { return old.expired(); });
  readers_.push_back(reader);
  return reader;
}

bool FrameTap::has_readers() const {
  const std::scoped_lock lock(mutex_);
  return !std::ranges::all_of(readers_,
                              [](const std::weak_ptr<Reader>& each) { return each.expired(); });
}

void FrameTap::add(const ProducedFrame& frame, const ProducerStatus& status) {
  const std::scoped_lock lock(mutex_);
  for (const std::weak_ptr<Reader>& each : readers_) {
    if (const std::shared_ptr<Reader> reader = each.lock()) {
      reader->add(frame, status);
    }
  }
}

void FrameTap::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  for (const std::weak_ptr<Reader>& each : readers_) {
    if (const std::shared_ptr<Reader> reader = each.lock()) {
      reader->finish();
    }
  }
}

}  // namespace blitlens
