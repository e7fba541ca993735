#include "core/source/file_source.hpp"

#include <algorithm>
#include <utility>

#include "core/base/device_call.hpp"
#include "core/base/error.hpp"
#include "core/base/interrupt_scope.hpp"

namespace blitlens {
namespace {

/// The time spent producing a frame, as a fraction of its display duration.
double load_of(const Frame& frame) {
  Duration spent{};
  for (const auto& time : {frame.decode_time, frame.repack_time, frame.cache_copy_time}) {
    spent += time.value_or(Duration{});
  }
  return in_seconds(spent) / in_seconds(frame.presentation.duration);
}

bool is_complete(const SharedIndex& index) {
  return index && index->is_complete;
}

}  // namespace

FileSource::FileSource(Input input, DecoderOptions options, const Start& start,
                       std::function<void()> on_change, std::unique_ptr<ParallelPolicy> policy)
    : input_(std::move(input)),
      options_(std::move(options)),
      start_(start),
      on_change_(std::move(on_change)),
      policy_(std::move(policy)),
      queue_(start.frame, start.order, 0),
      cache_size_(start.cache_bytes),
      index_(start.index) {
  apply_cache_size();
  if (index_) {
    queue_.set_count(index_->count());
  }
  if (start.builds_index) {
    indexer_ = index_in_background(input_, std::bind_front(&FileSource::publish, this));
  }
  first_decoder_ = std::jthread([this](const std::stop_token& stop) { decode_loop(stop, 0); });
}

void FileSource::seek(FrameNumber number) {
  const std::scoped_lock lock(mutex_);
  queue_.seek(number);
  has_failed_ = false;
  failure_.reset();
  wake_.notify_all();
}

void FileSource::set_order(const PlaybackOrder& order) {
  const std::scoped_lock lock(mutex_);
  queue_.set_order(order);
  if (order.wraps) {
    has_failed_ = false;
    failure_.reset();
  }
  wake_.notify_all();
}

std::optional<FrameNumber> FileSource::count() const {
  const std::scoped_lock lock(mutex_);
  return queue_.count();
}

bool FileSource::has(FrameNumber number) const {
  const std::scoped_lock lock(mutex_);
  return queue_.has(number);
}

FrameNumber FileSource::nearest_reachable(FrameNumber number) const {
  const std::scoped_lock lock(mutex_);
  const FrameNumber last = is_complete(index_) ? index_->count() - 1 : beyond_any_end;
  return std::max<FrameNumber>(std::min(number, last), 0);
}

std::optional<Presentation> FileSource::peek() const {
  const std::scoped_lock lock(mutex_);
  const Frame* next = queue_.peek();
  return next != nullptr ? std::optional(next->presentation) : std::nullopt;
}

std::optional<Frame> FileSource::take() {
  const std::scoped_lock lock(mutex_);
  wake_.notify_all();
  return queue_.take();
}

void FileSource::limit_cache(CacheSize size) {
  copier_.free_spares();
  const std::scoped_lock lock(mutex_);
  cache_size_ = size;
  apply_cache_size();
  wake_.notify_all();
}

bool FileSource::can_catch_up(double speed) const {
  const std::scoped_lock lock(mutex_);
  return queue_.peek() != nullptr || load_ * speed < 0.6 * queue_.parallel().decoders;
}

SourceStatus FileSource::source() const {
  const std::scoped_lock lock(mutex_);
  return {.info = info_,
          .index = is_complete(index_) ? index_ : nullptr,
          .decoder = decoder_report_,
          .cache = queue_.cache(),
          .parallel = queue_.parallel(),
          .parallel_failure = parallel_failure_,
          .damage = damage_,
          .partial_index = index_};
}

std::optional<std::string> FileSource::take_failure() {
  const std::scoped_lock lock(mutex_);
  return queue_.peek() == nullptr ? std::exchange(failure_, std::nullopt) : std::nullopt;
}

void FileSource::decode_loop(const std::stop_token& stop, int number) {
  const InterruptScope scope(stop);
  std::optional<SourceDecoder> decoder;
  const auto is_unneeded = [&] {
    return decoder && number > 0 && !queue_.may_decode_in_parallel();
  };

  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] {
    return is_unneeded() || (!has_failed_ && queue_.job(number));
  }) && !stop.stop_requested()) {
    const std::optional<Job> job = queue_.job(number);
    lock.unlock();
    if (!job) {
      decoder.reset();  // an idle decoder holds a lot of memory
      copier_.free_spares();
    } else {
      const std::optional<Refusal> failure = refusal_from([&] {
        if (!decoder) {
          FrameReader* lent = start_.reader_for ? start_.reader_for(number, stop) : nullptr;
          if (stop.stop_requested()) {
            return;
          }
          decoder.emplace(number, input_, options_, copier_, lent);
        }
        work_or_fall_back(*job, *decoder, stop);
      });
      if (failure) {
        const std::scoped_lock relock(mutex_);
        fail(*job, number, failure->reason);
      }
    }
    wake_.notify_all();
    on_change_();
    lock.lock();
  }
  lock.unlock();  // closing a decoder is slow
}

void FileSource::work_or_fall_back(const Job& job, SourceDecoder& decoder,
                                   const std::stop_token& stop) {
  try {
    work(job, decoder, stop);
  } catch (const CudaError& error) {
    // After a CUDA error, a sequential job stays queued and is retried in software. A parallel
    // job's error is passed on, which ends parallel decoding.
    if (job.is_parallel) {
      throw;
    }
    const bool fell_back = decoder.fall_back(error.what());
    if (!fell_back) {
      throw;
    }
  }
}

void FileSource::work(const Job& job, SourceDecoder& decoder, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const SharedIndex index = index_;
  lock.unlock();

  std::optional<Frame> frame = decoder.read(job, index, [&] {
    const std::scoped_lock relock(mutex_);
    const std::optional<Job> now = queue_.job(decoder.number());
    // Restart if a new index arrives during a long seek: it may have a nearer keyframe.
    return stop.stop_requested() || !now || now->target != job.target || index_ != index;
  });
  if (job.is_parallel) {
    copier_.keep_spares();
  }
  std::optional<Frame> copy;
  if (frame && (job.is_parallel || (job.is_kept_as_neighbour && frame->memory() == Memory::cuda))) {
    // NVDEC has too few surfaces for frames to be held long.
    frame = copy = decoder.copy(*frame);
  } else if (frame) {
    copy = copy_for_cache(*frame, decoder);
  }
  if (frame && !job.is_parallel) {
    set_resource_limits(decoder, *frame, stop);
  }

  lock.lock();
  if (frame && decoder.number() == 0) {
    update_decoder_report(decoder.reader().decoder());
  }
  update_status_from(decoder);
  if (!job.is_parallel && decoder.reader().count()) {
    queue_.set_count(decoder.reader().count());
  }
  if (!frame) {
    return;
  }
  load_ += (load_of(*frame) - load_) / 16;
  const std::size_t bytes = FrameCopier::footprint(*frame);
  if (job.is_parallel) {
    queue_.deliver_parallel(decoder.number(), std::move(*frame), bytes);
  } else {
    queue_.deliver(std::move(*frame), start_.fills_cache ? std::move(copy) : std::nullopt, bytes);
  }
}

std::optional<Frame> FileSource::copy_for_cache(Frame& frame, SourceDecoder& decoder) {
  if (const std::scoped_lock lock(mutex_);
      !start_.fills_cache ||
      !queue_.would_keep(frame.presentation.number, FrameCopier::footprint(frame))) {
    return std::nullopt;
  }
  try {
    return decoder.copy(frame);
  } catch (const std::exception&) {
    lower_cache_ceiling(source().cache.bytes / 2);  // out of memory: leave more for other uses
    return std::nullopt;
  }
}

/// Sets the cache ceiling at the first frame in GPU memory, and starts the extra decoder threads
/// when maximum throughput is first wanted. Runs on the first decoder's thread.
void FileSource::set_resource_limits(const SourceDecoder& first, const Frame& frame,
                                     const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool needs_ceiling = frame.memory() == Memory::cuda && cache_ceiling_ == SIZE_MAX;
  const bool needs_decoders = queue_.order().wants_max_throughput && !max_decoders_;
  lock.unlock();

  if (needs_ceiling) {
    lower_cache_ceiling(options_.nvdec->free_bytes() / 4);
  }
  if (needs_decoders) {
    const NvdecDevice* nvdec = first.reader().decoder().is_nvdec ? options_.nvdec.get() : nullptr;
    const int most = policy_->max_decoders(nvdec, FrameCopier::footprint(frame));
    for (int number = 1 + static_cast<int>(extra_decoders_.size()); number < most; ++number) {
      extra_decoders_.emplace_back([this, stop, number] { decode_loop(stop, number); });
    }
    lock.lock();
    max_decoders_ = most;
    frame_bytes_ = FrameCopier::footprint(frame);
    update_parallel_limits();
  }
}

void FileSource::lower_cache_ceiling(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  cache_ceiling_ = std::min(cache_ceiling_, bytes);
  apply_cache_size();
}

void FileSource::publish(SharedIndex index) {
  {
    const std::scoped_lock lock(mutex_);
    index_ = std::move(index);
    if (index_->is_complete) {
      queue_.set_count(index_->count());
      damage_.add(index_->damage);
    }
    parallel_failure_.clear();
    update_parallel_limits();
    wake_.notify_all();
  }
  on_change_();
}

/// Only a decoded frame shows whether NVDEC takes the file, so nothing is reported before one.
void FileSource::update_decoder_report(DecoderReport report) {
  if (decoder_report_.is_nvdec && !report.is_nvdec) {
    stop_parallel(report.why_not_nvdec);
    max_decoders_ = 1;
  }
  decoder_report_ = std::move(report);
}

void FileSource::update_status_from(const SourceDecoder& decoder) {
  const FrameReader& reader = decoder.reader();
  if (!info_) {
    info_ = std::make_shared<MediaInfo>(reader.info());
  }
  damage_.add(reader.damage());
  if (const std::optional<Duration> time = decoder.sequential_time()) {
    policy_->add_sequential_frame(*time);
  }
  if (const std::optional<SegmentSeek>& segment_seek = decoder.segment_seek()) {
    check_seek_cost(*segment_seek);
  }
}

void FileSource::check_seek_cost(const SegmentSeek& segment_seek) {
  // Backward playback is not counted, because a single decoder would have to seek too.
  if (const int decoders = queue_.parallel().decoders;
      decoders > 1 && !queue_.order().is_backward) {
    policy_->add_seek(segment_seek, decoders);
    if (policy_->seeks_cost_too_much()) {
      stop_parallel(
          "several are no faster than one, because seeking to this file's keyframes is slow");
    }
  }
}

void FileSource::fail(const Job& job, int decoder, const std::string& why) {
  if (job.is_parallel) {
    stop_parallel(why);  // if the file is at fault, the first decoder will hit the same error
    if (parallel_failure_.empty()) {
      parallel_failure_ = why;  // report it even if parallel decoding had already ended
    }
  } else if (const std::optional<Job> now = queue_.job(decoder); now && now->target == job.target) {
    queue_.abandon_seek();
    has_failed_ = true;
    failure_ = why;
  }
}

/// Disables parallel decoding until a new index is published.
void FileSource::stop_parallel(std::string why) {
  if (parallel_failure_.empty() && queue_.may_decode_in_parallel()) {
    parallel_failure_ = std::move(why);
  }
  failed_parallel_index_ = index_;
  queue_.forbid_parallel();
}

void FileSource::apply_cache_size() {
  const std::size_t automatic = start_.fills_cache ? default_cache_bytes : 0;
  queue_.limit_cache(std::min(cache_size_.value_or(automatic), cache_ceiling_));
  update_parallel_limits();
}

void FileSource::update_parallel_limits() {
  if (!is_complete(index_) || index_ == failed_parallel_index_ || !max_decoders_) {
    return;
  }
  const std::size_t wanted =
      cache_size_ ? 0 : (*max_decoders_ - 1) * start_.frames_per_decoder * frame_bytes_;
  queue_.allow_parallel({index_, *max_decoders_, policy_->stalls_before_start(),
                         std::min(wanted, cache_ceiling_ - queue_.cache().limit)});
}

}  // namespace blitlens
