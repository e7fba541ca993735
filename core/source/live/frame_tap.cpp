#include "core/source/live/frame_tap.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <span>
#include <utility>

#include "core/source/frame_copier.hpp"

namespace blitlens {

class FrameTap::Reader final : public FrameProducer {
 public:
  void add(std::span<const ProducedFrame> arrived, const ProducerStatus& source) {
    constexpr std::size_t most_bytes = std::size_t{512} << 20;
    const std::scoped_lock lock(mutex_);
    if (is_finished_ || arrived.empty()) {
      return;
    }
    status_.info = source.info;
    status_.decoder = source.decoder;
    status_.live.connection = Connection::receiving;
    if (bytes_ >= most_bytes) {
      status_.live.received += std::ssize(arrived);
      status_.live.dropped += std::ssize(arrived);
      return;
    }
    // A batch may last beyond the arrival of what follows it.
    delay_ = std::max(delay_, end_of_batch_ - arrived.front().frame.presentation.time);
    for (const ProducedFrame& produced : arrived) {
      bytes_ += FrameCopier::footprint(produced.frame);
      frames_.emplace_back(produced).frame.presentation.time += delay_;
    }
    if (const Presentation& last = frames_.back().frame.presentation; source.live.is_batch()) {
      end_of_batch_ = last.time + last.duration;
    }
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
  Duration end_of_batch_{};
  Duration delay_{};  // is added to each frame's time
  ProducerStatus status_;
  bool is_finished_ = false;
};

std::shared_ptr<FrameProducer> FrameTap::open(StreamOptions /*options*/) {
  const auto reader = std::make_shared<Reader>();
  const std::scoped_lock lock(mutex_);
  reader->add(batch_, batch_status_);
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
  give_to_readers({&frame, 1}, status);
}

void FrameTap::add_batch(std::vector<Frame> frames, Duration time, const ProducerStatus& status) {
  const std::scoped_lock lock(mutex_);
  batch_.clear();
  batch_status_ = status;
  for (Frame& frame : frames) {
    frame.presentation.time += time;
    batch_.push_back({std::move(frame), Clock::now()});
  }
  give_to_readers(batch_, status);
}

void FrameTap::give_to_readers(std::span<const ProducedFrame> frames,
                               const ProducerStatus& status) {
  for (const std::weak_ptr<Reader>& each : readers_) {
    if (const std::shared_ptr<Reader> reader = each.lock()) {
      reader->add(frames, status);
    }
  }
}

void FrameTap::forget_batch() {
  const std::scoped_lock lock(mutex_);
  batch_.clear();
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
