#include "core/pipeline/feed.hpp"

#include <algorithm>
#include <utility>

#include <sys/resource.h>

namespace blitlens {
namespace {

constexpr std::size_t queue_length = 3;

double load_of(const Frame& frame) {
  const Duration spent =
      frame.decode_time.value_or(Duration{}) + frame.repack_time.value_or(Duration{});
  return in_seconds(spent) / in_seconds(frame.presentation.duration);
}

}  // namespace

Feed::Feed(std::filesystem::path path, DecoderOptions options, FrameNumber first,
           std::function<void()> on_change, Indexing indexing)
    : on_change_(std::move(on_change)),
      order_(Order{first}),
      decoder_([this, path, options = std::move(options)](const std::stop_token& stop) {
        decode_loop(stop, path, options);
      }) {
  if (indexing == Indexing::background) {
    indexer_ = std::jthread(
        [this, path = std::move(path)](const std::stop_token& stop) { index_file(stop, path); });
  }
}

void Feed::seek(FrameNumber number) {
  const std::scoped_lock lock(mutex_);
  const auto queued = std::ranges::find_if(
      queue_, [&](const Frame& frame) { return frame.presentation.number == number; });
  if (queued == queue_.end()) {
    order_ = Order{number, ++seek_serial_};
    failure_.reset();
  }
  queue_.erase(queue_.begin(), queued);
  wake_.notify_all();
}

std::optional<Presentation> Feed::peek() const {
  const std::scoped_lock lock(mutex_);
  return queue_.empty() ? std::nullopt : std::optional(queue_.front().presentation);
}

std::optional<Frame> Feed::take() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) {
    return std::nullopt;
  }
  Frame frame = std::move(queue_.front());
  queue_.pop_front();
  wake_.notify_all();
  return frame;
}

bool Feed::can_catch_up() const {
  const std::scoped_lock lock(mutex_);
  return !queue_.empty() || load_ < 0.6;
}

Source Feed::source() const {
  const std::scoped_lock lock(mutex_);
  return source_;
}

std::optional<std::string> Feed::take_failure() {
  const std::scoped_lock lock(mutex_);
  return queue_.empty() ? std::exchange(failure_, std::nullopt) : std::nullopt;
}

void Feed::decode_loop(const std::stop_token& stop, const std::filesystem::path& path,
                       const DecoderOptions& options) {
  std::optional<VideoReader> reader;
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return order_ && queue_.size() < queue_length; }) &&
         !stop.stop_requested()) {
    const Order order = order_.value_or(Order{});
    lock.unlock();
    try {
      if (!reader) {
        reader.emplace(path, options);
      }
      fulfil(order, *reader, stop);
    } catch (const std::exception& error) {
      const std::scoped_lock relock(mutex_);
      failure_ = error.what();
      order_.reset();
    }
    on_change_();
    lock.lock();
  }
}

void Feed::fulfil(const Order& order, VideoReader& reader, const std::stop_token& stop) {
  const SharedIndex index = source().index;
  reader.use_index(index);
  std::optional<Frame> frame = reader.read(order.number, [&] {
    const std::scoped_lock lock(mutex_);
    // An index that arrives during a long seek knows a shorter way.
    return stop.stop_requested() || seek_serial_ != order.seek_serial || source_.index != index;
  });

  const std::scoped_lock lock(mutex_);
  source_.decoder = reader.decoder();
  if (!source_.info) {
    source_.info = std::make_shared<MediaInfo>(reader.info());
  }
  if (reader.index_is_refuted() && !std::exchange(index_is_refuted_, true)) {
    wake_indexer_.notify_one();
  }
  if (seek_serial_ != order.seek_serial) {
    return;
  }
  const std::optional<FrameNumber> count = reader.count();
  if (frame) {
    load_ += (load_of(*frame) - load_) / 16;
    queue_.push_back(std::move(*frame));
    order_ = Order{order.number + 1, order.seek_serial, false};
  } else if (count && order.number >= *count) {
    if (order.is_seek) {
      order_ = Order{*count - 1, order.seek_serial};
    } else if (*count > 1) {
      order_ = Order{0, order.seek_serial};
    } else {
      order_.reset();  // a still picture has nothing to loop
    }
  }
}

void Feed::index_file(const std::stop_token& stop, const std::filesystem::path& path) {
  // On Linux this lowers only this thread, and the decoder threads that it starts.
  setpriority(PRIO_PROCESS, 0, 10);
  try {
    if (SharedIndex scanned = index_by_scanning(path, stop)) {
      publish(std::move(scanned));
      std::unique_lock lock(mutex_);
      wake_indexer_.wait(lock, stop, [this] { return index_is_refuted_; });
    }
    if (!stop.stop_requested()) {
      publish(index_by_decoding(path, stop));
    }
  } catch (const std::exception&) {
    return;  // The reader meets the same fault and reports it, or does without an index.
  }
}

void Feed::publish(SharedIndex index) {
  {
    const std::scoped_lock lock(mutex_);
    source_.index = std::move(index);
  }
  on_change_();
}

}  // namespace blitlens
