#include "core/pipeline/feed.hpp"

#include <utility>

#include <sys/resource.h>

#include "core/media/frame_copier.hpp"

namespace blitlens {
namespace {

double load_of(const Frame& frame) {
  Duration spent{};
  for (const auto& time : {frame.decode_time, frame.repack_time, frame.keeping_time}) {
    spent += time.value_or(Duration{});
  }
  return in_seconds(spent) / in_seconds(frame.presentation.duration);
}

bool is_complete(const SharedIndex& index) {
  return index && index->is_complete;
}

}  // namespace

Feed::Feed(const Input& input, const DecoderOptions& options, const Start& start,
           std::function<void()> on_change)
    : on_change_(std::move(on_change)),
      queue_(start.frame, start.course, start.cache_bytes),
      decoder_([this, input, options](const std::stop_token& stop) {
        decode_loop(stop, input, options);
      }) {
  if (start.builds_index) {
    indexer_ =
        std::jthread([this, input](const std::stop_token& stop) { index_file(stop, input); });
  }
}

void Feed::seek(FrameNumber number) {
  const std::scoped_lock lock(mutex_);
  queue_.seek(number);
  has_failed_ = false;
  failure_.reset();
  wake_.notify_all();
}

void Feed::steer(const Course& course) {
  const std::scoped_lock lock(mutex_);
  queue_.steer(course);
  if (course.wraps) {
    has_failed_ = false;
    failure_.reset();
  }
  wake_.notify_all();
}

bool Feed::has(FrameNumber number) const {
  const std::scoped_lock lock(mutex_);
  return queue_.has(number);
}

std::optional<Presentation> Feed::peek() const {
  const std::scoped_lock lock(mutex_);
  const Frame* next = queue_.peek();
  return next != nullptr ? std::optional(next->presentation) : std::nullopt;
}

std::optional<Frame> Feed::take() {
  const std::scoped_lock lock(mutex_);
  wake_.notify_all();
  return queue_.take();
}

void Feed::limit_cache(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  queue_.limit_cache(std::min(bytes, cache_ceiling_));
  wake_.notify_all();
}

bool Feed::can_catch_up(double speed) const {
  const std::scoped_lock lock(mutex_);
  return queue_.peek() != nullptr || load_ * speed < 0.6;
}

Source Feed::source() const {
  const std::scoped_lock lock(mutex_);
  return {info_, is_complete(index_) && index_ != refuted_index_ ? index_ : nullptr,
          decoder_report_, queue_.cache()};
}

std::optional<std::string> Feed::take_failure() {
  const std::scoped_lock lock(mutex_);
  return queue_.peek() == nullptr ? std::exchange(failure_, std::nullopt) : std::nullopt;
}

void Feed::decode_loop(const std::stop_token& stop, const Input& input,
                       const DecoderOptions& options) {
  std::optional<VideoReader> reader;
  FrameCopier copier(options.nvdec);
  bool has_measured_device = false;

  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] { return !has_failed_ && queue_.job(); }) &&
         !stop.stop_requested()) {
    const FrameQueue::Job job = queue_.job().value_or(FrameQueue::Job{});
    lock.unlock();
    try {
      if (!reader) {
        reader.emplace(input, options);
      }
      work_towards(job, *reader, copier, stop);
      if (reader->decoder().is_nvdec && !std::exchange(has_measured_device, true)) {
        lower_cache_ceiling(options.nvdec->free_bytes() / 4);
      }
    } catch (const std::exception& error) {
      const std::scoped_lock relock(mutex_);
      if (const auto now = queue_.job(); now && now->target == job.target) {
        queue_.abandon_seek();
        has_failed_ = true;
        failure_ = error.what();
      }
    }
    on_change_();
    lock.lock();
  }
}

/// Decodes the next frame that is worth having on the way to the target.
void Feed::work_towards(const FrameQueue::Job& job, VideoReader& reader, FrameCopier& copier,
                        const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const SharedIndex index = index_;
  lock.unlock();

  reader.use_index(index);
  const auto give_up = [&] {
    const std::scoped_lock relock(mutex_);
    const std::optional<FrameQueue::Job> now = queue_.job();
    // An index that arrives during a long seek knows a shorter way.
    return stop.stop_requested() || !now || now->target != job.target || index_ != index;
  };
  std::optional<Frame> frame =
      reader.read(std::max(reader.start_for(job.target), job.keep_from), give_up);
  std::optional<Frame> copy = frame ? copy_for_cache(*frame, copier) : std::nullopt;

  lock.lock();
  decoder_report_ = reader.decoder();
  if (!info_) {
    info_ = std::make_shared<MediaInfo>(reader.info());
  }
  // One that was made by decoding is the best there will be.
  if (reader.index_is_refuted() && !refuted_index_ && !index->is_decoded) {
    refuted_index_ = index;
    wake_indexer_.notify_one();
  }
  if (index_ != index && is_complete(index)) {
    return;  // it was numbered by one that has turned out wrong
  }
  if (reader.count()) {
    queue_.set_count(reader.count());
  }
  if (frame) {
    load_ += (load_of(*frame) - load_) / 16;
    const std::size_t bytes = FrameCopier::footprint(*frame);
    queue_.deliver(std::move(*frame), std::move(copy), bytes);
  }
}

/// Notes in the frame how long that took.
std::optional<Frame> Feed::copy_for_cache(Frame& frame, FrameCopier& copier) {
  if (const std::scoped_lock lock(mutex_);
      !queue_.would_keep(frame.presentation.number, FrameCopier::footprint(frame))) {
    return std::nullopt;
  }
  try {
    const auto began = Clock::now();
    Frame copy = copier.copy(frame);
    frame.keeping_time = Clock::now() - began;
    return copy;
  } catch (const std::exception&) {
    lower_cache_ceiling(source().cache.bytes / 2);  // others need memory more
    return std::nullopt;
  }
}

void Feed::lower_cache_ceiling(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  cache_ceiling_ = std::min(cache_ceiling_, bytes);
  queue_.limit_cache(std::min(queue_.cache().limit, cache_ceiling_));
}

void Feed::index_file(const std::stop_token& stop, const Input& input) {
  // On Linux this lowers only this thread, and the decoder threads that it starts.
  setpriority(PRIO_PROCESS, 0, 10);
  try {
    std::function<void(SharedIndex)> on_progress = std::bind_front(&Feed::publish, this);
    if (SharedIndex scanned = index_by_scanning(input, stop)) {
      publish(std::move(scanned));
      on_progress = {};  // the whole of a flawed one serves better than a part
      std::unique_lock lock(mutex_);
      wake_indexer_.wait(lock, stop, [this] { return refuted_index_ != nullptr; });
    }
    if (SharedIndex decoded =
            stop.stop_requested() ? nullptr : index_by_decoding(input, stop, on_progress)) {
      publish(std::move(decoded));
    }
  } catch (const std::exception&) {
    return;  // The reader meets the same fault and reports it, or does without an index.
  }
}

void Feed::publish(SharedIndex index) {
  {
    const std::scoped_lock lock(mutex_);
    if (is_complete(index_)) {
      queue_.forget_frames();
    }
    index_ = std::move(index);
    if (index_->is_complete) {
      queue_.set_count(index_->count());
    }
    wake_.notify_all();
  }
  on_change_();
}

}  // namespace blitlens
