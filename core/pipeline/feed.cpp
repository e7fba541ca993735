#include "core/pipeline/feed.hpp"

#include <utility>

#include "core/base/device_call.hpp"
#include "core/base/error.hpp"

namespace blitlens {
namespace {

/// Further decoders are slow to open, so a short wait does not call for them.
constexpr int frames_waited_for_before_a_relay = 8;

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

Feed::Feed(Input input, DecoderOptions options, const Start& start, std::function<void()> on_change)
    : input_(std::move(input)),
      options_(std::move(options)),
      start_(start),
      on_change_(std::move(on_change)),
      queue_(start.frame, start.course, start.cache_bytes),
      index_(start.index) {
  if (index_) {
    queue_.set_count(index_->count());
  }
  if (start.builds_index) {
    indexer_ = index_in_background(input_, std::bind_front(&Feed::publish, this));
  }
  first_decoder_ = std::jthread([this](const std::stop_token& stop) { decode_loop(stop, 0); });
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
  return queue_.peek() != nullptr || load_ * speed < 0.6 * queue_.relay().decoders;
}

Source Feed::source() const {
  const std::scoped_lock lock(mutex_);
  return {.info = info_,
          .index = is_complete(index_) ? index_ : nullptr,
          .decoder = decoder_report_,
          .cache = queue_.cache(),
          .relay = queue_.relay(),
          .relay_failure = relay_failure_,
          .damage = damage_};
}

std::optional<std::string> Feed::take_failure() {
  const std::scoped_lock lock(mutex_);
  return queue_.peek() == nullptr ? std::exchange(failure_, std::nullopt) : std::nullopt;
}

void Feed::decode_loop(const std::stop_token& stop, int number) {
  std::optional<FeedDecoder> decoder;
  const auto is_spare = [&] { return decoder && number > 0 && !queue_.may_relay(); };

  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [&] {
    return is_spare() || (!has_failed_ && queue_.job(number));
  }) && !stop.stop_requested()) {
    const std::optional<Job> job = queue_.job(number);
    lock.unlock();
    if (!job) {
      decoder.reset();  // it holds much memory
    } else if (const std::optional<Refusal> failure = refusal_from([&] {
                 work_or_fall_back(
                     *job, decoder ? *decoder : decoder.emplace(number, input_, options_, copier_),
                     stop);
               })) {
      const std::scoped_lock relock(mutex_);
      fail(*job, number, failure->reason);
    }
    wake_.notify_all();
    on_change_();
    lock.lock();
  }
  lock.unlock();  // closing a decoder is slow
}

void Feed::work_or_fall_back(const Job& job, FeedDecoder& decoder, const std::stop_token& stop) {
  try {
    work(job, decoder, stop);
  } catch (const CudaError& error) {
    // The job stays, for software to do. A relay just ends.
    if (job.is_relayed || !decoder.fall_back(error.what())) {
      throw;
    }
  }
}

void Feed::work(const Job& job, FeedDecoder& decoder, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const SharedIndex index = index_;
  lock.unlock();

  std::optional<Frame> frame = decoder.read(job, index, [&] {
    const std::scoped_lock relock(mutex_);
    const std::optional<Job> now = queue_.job(decoder.number());
    // An index that arrives during a long seek knows a shorter way.
    return stop.stop_requested() || !now || now->target != job.target || index_ != index;
  });
  std::optional<Frame> copy;
  if (frame && (job.is_relayed || (job.is_held_long && frame->memory() == Memory::cuda))) {
    frame = copy = decoder.copy(*frame);  // NVDEC has too few surfaces to lend
  } else if (frame) {
    copy = copy_for_cache(*frame, decoder);
  }
  if (frame && !job.is_relayed) {
    size_up(decoder, *frame, stop);
  }

  lock.lock();
  learn_from(decoder);
  if (!job.is_relayed && decoder.reader().count()) {
    queue_.set_count(decoder.reader().count());
  }
  if (!frame) {
    return;
  }
  load_ += (load_of(*frame) - load_) / 16;
  const std::size_t bytes = FrameCopier::footprint(*frame);
  if (job.is_relayed) {
    queue_.deliver_relayed(decoder.number(), std::move(*frame), bytes);
  } else {
    queue_.deliver(std::move(*frame), start_.fills_cache ? std::move(copy) : std::nullopt, bytes);
  }
}

std::optional<Frame> Feed::copy_for_cache(Frame& frame, FeedDecoder& decoder) {
  if (const std::scoped_lock lock(mutex_);
      !start_.fills_cache ||
      !queue_.would_keep(frame.presentation.number, FrameCopier::footprint(frame))) {
    return std::nullopt;
  }
  try {
    return decoder.copy(frame);
  } catch (const std::exception&) {
    lower_cache_ceiling(source().cache.bytes / 2);  // others need memory more
    return std::nullopt;
  }
}

/// Finds out what the machine has room for, each thing when it first matters.
void Feed::size_up(const FeedDecoder& first, const Frame& frame, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool needs_ceiling = frame.memory() == Memory::cuda && cache_ceiling_ == SIZE_MAX;
  const bool needs_decoders = queue_.course().is_hurried && !most_decoders_;
  lock.unlock();

  if (needs_ceiling) {
    lower_cache_ceiling(options_.nvdec->free_bytes() / 4);
  }
  if (needs_decoders) {
    const int most =
        start_.decoders ? *start_.decoders : first.most_that_help(FrameCopier::footprint(frame));
    for (int number = 1 + static_cast<int>(further_decoders_.size()); number < most; ++number) {
      further_decoders_.emplace_back([this, stop, number] { decode_loop(stop, number); });
    }
    lock.lock();
    most_decoders_ = most;
    settle_relay_terms();
  }
}

void Feed::lower_cache_ceiling(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  cache_ceiling_ = std::min(cache_ceiling_, bytes);
  queue_.limit_cache(std::min(queue_.cache().limit, cache_ceiling_));
}

void Feed::publish(SharedIndex index) {
  {
    const std::scoped_lock lock(mutex_);
    index_ = std::move(index);
    if (index_->is_complete) {
      queue_.set_count(index_->count());
      damage_.add(index_->damage);
    }
    relay_failure_.clear();
    settle_relay_terms();
    wake_.notify_all();
  }
  on_change_();
}

void Feed::learn_from(const FeedDecoder& decoder) {
  const FrameReader& reader = decoder.reader();
  if (!info_) {
    info_ = std::make_shared<MediaInfo>(reader.info());
  }
  if (decoder.number() == 0 && std::exchange(decoder_report_, reader.decoder()).is_nvdec &&
      !decoder_report_.is_nvdec) {
    stop_relay(decoder_report_.why_not_nvdec);
    most_decoders_ = 1;
  }
  damage_.add(reader.damage());
  if (const std::optional<Duration> time = decoder.lone_time()) {
    toll_.add_lone_frame(*time);
  }
  if (const std::optional<Jump>& jump = decoder.jump(); jump && !start_.decoders) {
    weigh(*jump);
  }
}

void Feed::weigh(const Jump& jump) {
  // Backwards, one decoder has to jump as well.
  if (const int decoders = queue_.relay().decoders; decoders > 1 && !queue_.course().is_backward) {
    toll_.add(jump, decoders);
    if (toll_.is_too_high()) {
      stop_relay("several are no faster, since they are slow to start at this file's keyframes");
    }
  }
}

void Feed::fail(const Job& job, int decoder, const std::string& why) {
  if (job.is_relayed) {
    stop_relay(why);  // if the fault is the file's, the first decoder meets it in turn
    relay_failure_ = relay_failure_.empty() ? why : relay_failure_;  // even if it was over by now
  } else if (const std::optional<Job> now = queue_.job(decoder); now && now->target == job.target) {
    queue_.abandon_seek();
    has_failed_ = true;
    failure_ = why;
  }
}

/// Until another index comes.
void Feed::stop_relay(std::string why) {
  if (relay_failure_.empty() && queue_.may_relay()) {
    relay_failure_ = std::move(why);
  }
  unsplittable_ = index_;
  queue_.forbid_relay();
}

void Feed::settle_relay_terms() {
  if (is_complete(index_) && index_ != unsplittable_ && most_decoders_) {
    queue_.allow_relay(
        {index_, *most_decoders_, start_.decoders ? 0 : frames_waited_for_before_a_relay});
  }
}

}  // namespace blitlens
