#include "core/source/live/live_source.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/source/frame_copier.hpp"

namespace blitlens {

LiveSource::LiveSource(std::shared_ptr<FrameProducer> producer, ProducerSetup setup,
                       const Start& start, std::function<void()> on_change)
    : LiveSource(std::move(producer), std::move(setup), start, std::move(on_change), {}) {}

LiveSource::LiveSource(std::shared_ptr<FrameProducer> producer, ProducerSetup setup,
                       const Start& start, std::function<void()> on_change,
                       std::shared_future<void> predecessor)
    : producer_(std::move(producer)),
      on_change_(std::move(on_change)),
      start_(start),
      tap_([this] {
        const std::shared_ptr<LiveTap> own = producer_->tap();
        return own ? own : frame_tap_;
      }()),
      predecessor_(std::move(predecessor)),
      queue_(start.first_number, start.order, start.is_lossless),
      cache_size_(start.cache_bytes) {
  apply_cache_size();
  restart(std::move(setup));
}

LiveSource::~LiveSource() {
  frame_tap_->forget_batch();
  frame_tap_->close();
}

void LiveSource::set_order(const PlaybackOrder& order) {
  const std::scoped_lock lock(mutex_);
  queue_.set_order(order);
  wake_.notify_all();
}

std::optional<Presentation> LiveSource::peek() const {
  const std::scoped_lock lock(mutex_);
  const Frame* next = batch_ ? batch_->peek(queue_.order()) : queue_.peek(Clock::now());
  return next != nullptr ? std::optional(next->presentation) : std::nullopt;
}

std::optional<Frame> LiveSource::take() {
  const std::scoped_lock lock(mutex_);
  wake_.notify_all();
  return batch_ ? batch_->take(queue_.order()) : queue_.take(Clock::now());
}

bool LiveSource::has(FrameNumber number) const {
  const std::scoped_lock lock(mutex_);
  return batch_ ? batch_->has(number) : queue_.has(number);
}

FrameNumber LiveSource::nearest_reachable(FrameNumber number) const {
  const std::scoped_lock lock(mutex_);
  return batch_ ? batch_->nearest_reachable(number) : queue_.nearest_reachable(number);
}

void LiveSource::seek(FrameNumber number) {
  const std::scoped_lock lock(mutex_);
  if (batch_) {
    batch_->seek(number);
  } else {
    queue_.seek(number);
  }
}

std::optional<FrameNumber> LiveSource::count() const {
  const std::scoped_lock lock(mutex_);
  if (batch_) {
    return batch_->index()->count();
  }
  return status_.live.connection == Connection::ended ? std::optional(queue_.end()) : std::nullopt;
}

void LiveSource::limit_cache(CacheSize size) {
  const std::scoped_lock lock(mutex_);
  cache_size_ = size;
  apply_cache_size();
}

SourceStatus LiveSource::source() const {
  const std::scoped_lock lock(mutex_);
  LiveStatus live = status_.live;
  live.received += queue_.end() - start_.first_number;
  live.newest_time = queue_.newest_time();
  live.dropped += queue_.dropped();
  live.jitter = queue_.jitter();
  const SharedIndex index = batch_ ? batch_->index() : nullptr;
  return {.info = status_.info,
          .index = index,
          .decoder = status_.decoder,
          .cache = batch_ ? batch_->cache() : queue_.cache(),
          .damage = status_.damage,
          .partial_index = index,
          .live = std::move(live),
          .tap = tap_};
}

std::optional<std::string> LiveSource::take_failure() {
  const std::scoped_lock lock(mutex_);
  const LiveStatus& live = status_.live;
  const bool has_failed =
      live.connection == Connection::ended && (!live.problem.empty() || queue_.end() == 0);
  if (!has_failed || has_reported_failure_ || (!batch_ && queue_.peek(Clock::now()) != nullptr)) {
    return std::nullopt;
  }
  has_reported_failure_ = true;
  const std::string why = live.problem.empty() ? "it ended before its first picture" : live.problem;
  return status_.info ? fmt::format("{}: {}", status_.info->input.path.string(), why) : why;
}

std::optional<Clock::time_point> LiveSource::arrival_of_taken() const {
  const std::scoped_lock lock(mutex_);
  return batch_ ? std::nullopt : queue_.arrival_of_taken();
}

Clock::time_point LiveSource::end_of_wait() const {
  const std::scoped_lock lock(mutex_);
  return batch_ ? never : queue_.end_of_wait();
}

FrameNumber LiveSource::position() const {
  const std::scoped_lock lock(mutex_);
  return batch_ ? batch_->position() : queue_.position();
}

std::vector<Frame> LiveSource::recent_frames(std::size_t most) const {
  const std::scoped_lock lock(mutex_);
  return batch_ ? batch_->current_frame() : queue_.recent_frames(most);
}

bool LiveSource::is_real_time() const {
  const std::scoped_lock lock(mutex_);
  return status_.live.is_real_time;
}

std::uint64_t LiveSource::batch_serial() const {
  const std::scoped_lock lock(mutex_);
  return status_.live.batch_serial;
}

bool LiveSource::follows_a_skip(FrameNumber number) const {
  const std::scoped_lock lock(mutex_);
  return !batch_ && std::ranges::binary_search(after_skips_, number);
}

void LiveSource::restart(ProducerSetup setup) {
  thread_ = {};
  std::promise<void> finished;
  finished_ = finished.get_future();
  thread_ = std::jthread([this, setup = std::move(setup),
                          finished = std::move(finished)](const std::stop_token& stop) mutable {
    run(stop, setup);
    finished.set_value();
  });
}

void LiveSource::release_devices() {
  thread_ = {};
  producer_->release_devices();
  const std::scoped_lock lock(mutex_);
  queue_.release_device_frames();
  if (batch_) {
    batch_->release_device_frames();
    if (batch_->frames().empty()) {
      frame_tap_->forget_batch();
    }
  }
  cache_ceiling_ = SIZE_MAX;
  apply_cache_size();
}

bool LiveSource::recover_from(FrameNumber number) {
  thread_ = {};
  const std::scoped_lock lock(mutex_);
  if (batch_) {
    return batch_->has(number);
  }
  const std::optional<Presentation> lost = queue_.first_lost_from(number);
  if (!lost || !producer_->deliver_again_from(lost->time)) {
    return queue_.has(number);
  }
  queue_.expect_again_from(lost->number);
  status_.live.connection = Connection::receiving;
  return queue_.has(number) || lost->number == number;
}

std::unique_ptr<LiveSource> LiveSource::successor(ProducerSetup setup, FrameNumber number) {
  thread_.request_stop();
  frame_tap_->close();
  const std::shared_ptr<FrameProducer> other = producer_->successor();
  const std::scoped_lock lock(mutex_);
  Start start{queue_.order(), cache_size_, start_.is_lossless, queue_.end()};
  if (const std::optional<Presentation> lost = queue_.first_recent_from(number);
      other && lost && other->deliver_again_from(lost->time)) {
    start.first_number = lost->number;
  }
  return std::unique_ptr<LiveSource>(
      new LiveSource(other ? other : producer_, std::move(setup), start, on_change_,
                     other ? std::shared_future<void>() : finished_));
}

void LiveSource::run(const std::stop_token& stop, const ProducerSetup& setup) {
  constexpr std::chrono::milliseconds poll_interval(20);
  while (predecessor_.valid() &&
         predecessor_.wait_for(poll_interval) != std::future_status::ready) {
    if (stop.stop_requested()) {
      return;
    }
  }
  const std::optional<Refusal> failure = refusal_from([&] {
    if (!has_ended()) {
      producer_->configure(setup);
    }
    while (wait_for_room(stop)) {
      receive(stop, setup);
    }
  });
  if (failure) {
    ProducerStatus status = producer_->status();
    status.live.connection = Connection::ended;
    status.live.problem = failure->reason;
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
    queue_.close();
  }
  if (has_ended()) {
    frame_tap_->close();
    on_change_();
  }
}

bool LiveSource::has_ended() const {
  const std::scoped_lock lock(mutex_);
  return status_.live.connection == Connection::ended;
}

/// Returns false if no more frames are to be received.
bool LiveSource::wait_for_room(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  return status_.live.connection != Connection::ended &&
         wake_.wait(lock, stop, [this] { return queue_.has_room(); }) && !stop.stop_requested();
}

/// Waits for one frame, or for a change of the producer's status.
void LiveSource::receive(const std::stop_token& stop, const ProducerSetup& setup) {
  std::optional<ProducedFrame> produced = producer_->next(stop);
  ProducerStatus status = producer_->status();

  std::unique_lock lock(mutex_);
  std::optional<Frame> copy;
  if (produced) {
    produced->frame.presentation.number = queue_.end();
    // A neighbour is held for longer than NVDEC has surfaces for.
    if (queue_.order().neighbours != Neighbours{} && produced->frame.memory() == Memory::cuda) {
      lock.unlock();
      copy = try_to_keep(produced->frame);
      produced->frame = copy.value_or(produced->frame);
      lock.lock();
    }
  }
  status_ = std::move(status);
  const bool is_batch = status_.live.is_batch();
  queue_.set_real_time(status_.live.is_real_time || is_batch);
  std::optional<BatchQueue> replaced;  // is freed without the lock
  if (produced) {
    replaced = std::exchange(batch_, std::nullopt);
    frame_tap_->forget_batch();
    if (!produced->batch.empty()) {
      batch_.emplace(std::exchange(produced->batch, {}), replaced ? replaced->position() : 0);
      frame_tap_->add_batch(batch_->frames(), produced->frame.presentation.time, status_);
    }
    constexpr std::size_t most_skips = 64;
    if (std::exchange(skipped_, status_.live.dropped) < status_.live.dropped) {
      after_skips_.push_back(queue_.end());
    }
    if (after_skips_.size() > most_skips) {
      after_skips_.pop_front();
    }
    queue_.add(*produced, Clock::now());
  }
  if (status_.live.connection == Connection::ended) {
    queue_.close();
  }
  lock.unlock();
  on_change_();  // before the copy for the cache, which would delay the picture

  // A batch's frames may share their memory, so a cached one would keep all of them.
  if (produced && !is_batch) {
    copy_newest(*produced, copy.has_value(), setup);
  }
}

/// Gives the newest frame to the cache and the tap, if they want it.
void LiveSource::copy_newest(const ProducedFrame& produced, bool is_a_copy,
                             const ProducerSetup& setup) {
  const std::size_t bytes = FrameCopier::footprint(produced.frame);
  std::unique_lock lock(mutex_);
  largest_frame_ = std::max(largest_frame_, bytes);
  apply_cache_size();
  const bool is_cached = queue_.would_keep(bytes);
  const bool needs_ceiling = cache_ceiling_ == SIZE_MAX && produced.frame.memory() == Memory::cuda;
  const ProducerStatus status = status_;
  lock.unlock();
  if (!is_cached && !frame_tap_->has_readers()) {
    return;
  }

  if (needs_ceiling && setup.decoder.nvdec) {
    std::size_t free = 0;  // nothing is cached on a device that has failed
    (void)refusal_from([&] { free = setup.decoder.nvdec->free_bytes(); });
    lower_cache_ceiling(free / 4);
  }
  const std::optional<Frame> copy = is_a_copy ? produced.frame : try_to_keep(produced.frame);
  if (!copy) {
    return;
  }
  frame_tap_->add({*copy, produced.arrival}, status);
  if (is_cached) {
    lock.lock();
    queue_.keep(*copy, bytes);
  }
}

std::optional<Frame> LiveSource::try_to_keep(const Frame& frame) {
  try {
    return producer_->keep(frame);
  } catch (const std::exception&) {
    lower_cache_ceiling(source().cache.bytes / 2);  // out of memory: leave more for other uses
    return std::nullopt;
  }
}

void LiveSource::lower_cache_ceiling(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  cache_ceiling_ = std::min(cache_ceiling_, bytes);
  apply_cache_size();
}

void LiveSource::apply_cache_size() {
  // Small frames would otherwise make the memory grow for hours.
  constexpr std::size_t most_frames_by_default = 300;
  const std::size_t automatic =
      std::min(default_cache_bytes, most_frames_by_default * largest_frame_);
  queue_.limit_cache(std::min(cache_size_.value_or(automatic), cache_ceiling_));
}

}  // namespace blitlens
