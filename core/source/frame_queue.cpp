#include "core/source/frame_queue.hpp"

#include <ranges>
#include <utility>

namespace blitlens {
namespace {

constexpr std::size_t queue_length = 3;

/// How many frames before a seek target are cached, so that stepping back needs no decoding. More
/// would slow down scrubbing.
constexpr FrameNumber kept_before_a_seek = 24;
/// In backward playback, decoding of the next stretch starts at most this many frames before it is
/// needed, however large the cache.
constexpr FrameNumber max_backward_prefetch = 240;

FrameNumber number_of(const Frame& frame) {
  return frame.presentation.number;
}

auto numbers_in(FrameRange frames) {
  return std::views::iota(frames.first, frames.last + 1);
}

/// Whether playback is forwards with no loop range. Such playback decodes every frame on every
/// pass, even if it is cached, because the overlay should measure decoding. The cache is used only
/// where the decoder would otherwise have to seek.
bool is_plain(const PlaybackOrder& order) {
  return !order.is_backward && !order.loop;
}

}  // namespace

void FrameQueue::seek(FrameNumber number) {
  sought_ = number;
  requeue();
}

void FrameQueue::set_order(const PlaybackOrder& order) {
  order_ = order;
  requeue();
}

bool FrameQueue::has(FrameNumber number) const {
  const auto is_cached = [this](FrameNumber input) { return cache_.find(input) != nullptr; };
  return std::ranges::find(ready_, number, number_of) != ready_.end() ||
         std::ranges::all_of(numbers_in(inputs_of(number)), is_cached);
}

std::optional<Frame> FrameQueue::take() {
  if (ready_.empty()) {
    return std::nullopt;
  }
  Frame frame = std::move(ready_.front());
  ready_.pop_front();
  taken_ = number_of(frame);
  sought_.reset();
  refill();
  return frame;
}

void FrameQueue::limit_cache(std::size_t bytes) {
  if (bytes != cache_.report().limit) {
    end_parallel();
    cache_.set_limit(bytes, focus());
    refill();
  }
}

ParallelReport FrameQueue::parallel() const {
  return parallel_ ? ParallelReport{parallel_->decoders(), parallel_->frames_ahead(),
                                    decoded_in_parallel_}
                   : ParallelReport{.decoded = decoded_in_parallel_};
}

std::optional<FrameQueue::Job> FrameQueue::job(int decoder) const {
  if (parallel_) {
    const std::optional<FrameNumber> target = parallel_->job(decoder);
    return target ? std::optional(Job{*target, *target, true}) : std::nullopt;
  }
  const std::optional<FrameNumber> whole = wanted();
  if (!whole || decoder > 0) {
    return std::nullopt;
  }
  const FrameNumber next = missing_inputs_of(*whole).value_or(FrameRange{*whole, *whole}).first;
  const auto job_for = [&](FrameNumber target, FrameNumber keep_from) {
    return std::optional(Job{target, keep_from, false, order_.neighbours != Neighbours{}});
  };
  const auto capacity =
      static_cast<FrameNumber>(frame_bytes_ > 0 ? cache_.report().limit / frame_bytes_ : 0);
  if (!order_.is_backward) {
    return has_room() ? job_for(next, next - std::min(capacity / 2, kept_before_a_seek))
                      : std::nullopt;
  }

  // Backward playback decodes a stretch of frames at a time, and starts the next stretch while half
  // a cache of frames is left.
  const FrameNumber gap = cache_.first_gap_from(next);
  const FrameNumber lowest = order_.wraps && order_.loop ? order_.loop->first : 0;
  const bool is_due = gap >= lowest && next - gap < std::min(capacity / 2, max_backward_prefetch) &&
                      gap != last_decoded_;  // a gap just decoded did not fit in the cache
  return has_room() || is_due ? job_for(gap, std::min(gap, next - capacity)) : std::nullopt;
}

bool FrameQueue::would_keep(FrameNumber number, std::size_t bytes) const {
  return bytes <= cache_.report().limit && cache_.find(number) == nullptr;
}

void FrameQueue::deliver(Frame decoded, std::optional<Frame> copy, std::size_t bytes) {
  frame_bytes_ = bytes;
  largest_frame_ = std::max(largest_frame_, bytes);
  last_decoded_ = number_of(decoded);
  consecutive_stalls_ = ready_.empty() && !sought_ ? consecutive_stalls_ + 1 : 0;
  if (copy) {
    keep(std::move(*copy), bytes);
  }
  if (has_room()) {
    offer_input(std::move(decoded));
  }
  refill();

  if (const std::optional<FrameNumber> next = wanted();
      next && !sought_ && may_decode_in_parallel() && has_stalled_enough()) {
    start_parallel(*next);
  }
}

void FrameQueue::deliver_parallel(int decoder, Frame copy, std::size_t bytes) {
  if (!parallel_ || parallel_->job(decoder) != number_of(copy)) {
    return;
  }
  if (bytes > largest_frame_) {
    end_parallel();  // parallel decoding restarts with the larger frame size
    largest_frame_ = bytes;
  } else {
    parallel_->deliver(decoder, std::move(copy));
    ++decoded_in_parallel_;
    reserve_for(*parallel_);
  }
  refill();
}

void FrameQueue::abandon_seek() {
  if (ready_.empty()) {
    sought_.reset();
  }
}

void FrameQueue::set_count(std::optional<FrameNumber> count) {
  count_ = count;
  refill();
}

void FrameQueue::allow_parallel(ParallelLimits limits) {
  const bool has_less_room = limits.extra_bytes < parallel_limits_.extra_bytes;
  parallel_limits_ = std::move(limits);
  if (has_less_room) {
    end_parallel();
    refill();
  }
}

void FrameQueue::forbid_parallel() {
  parallel_limits_ = {};
  parallel_.reset();
  cache_.set_reserved(0, focus());
  refill();
}

std::optional<FrameNumber> FrameQueue::wanted() const {
  if (!ready_.empty()) {
    return order_.after(number_of(ready_.back()), count_);
  }
  if (sought_) {
    return std::max<FrameNumber>(std::min(*sought_, count_.value_or(beyond_any_end) - 1), 0);
  }
  return order_.after(taken_, count_);
}

FrameRange FrameQueue::inputs_of(FrameNumber number) const {
  return frames_around(number, order_.neighbours, count_.value_or(beyond_any_end) - 1);
}

std::optional<FrameRange> FrameQueue::missing_inputs_of(FrameNumber number) const {
  std::optional<FrameRange> missing;
  for (const FrameNumber input : numbers_in(inputs_of(number))) {
    if (find_input(input) == nullptr) {
      missing = {missing ? missing->first : input, input};
    }
  }
  return missing;
}

const Frame* FrameQueue::find_input(FrameNumber number) const {
  const auto found = std::ranges::find(inputs_, number, number_of);
  return found != inputs_.end() ? &*found : nullptr;
}

bool FrameQueue::has_room() const {
  return ready_.size() < queue_length;
}

FrameCache::Focus FrameQueue::focus() const {
  return {wanted().value_or(sought_.value_or(taken_)), order_.is_backward};
}

/// Rebuilds the queue after a seek or a new order, keeping the ready frames that still come next.
void FrameQueue::requeue() {
  for (Frame& frame : std::exchange(ready_, {})) {
    if (number_of(frame) == wanted() && frame.has_neighbours(order_.neighbours)) {
      ready_.push_back(std::move(frame));
    }
  }
  consecutive_stalls_ = 0;
  end_parallel();
  refill();
}

void FrameQueue::refill() {
  for (auto next = wanted(); next; next = wanted()) {
    const FrameRange inputs = inputs_of(*next);
    std::erase_if(inputs_, [&](const Frame& input) { return !inputs.contains(number_of(input)); });
    if (!has_room()) {
      return;
    }
    const bool has_all_inputs = gather(*next);
    if (!has_all_inputs) {
      return;
    }
    const Neighbours around = order_.neighbours;
    ready_.push_back(with_neighbours(inputs_, *next, around));
    // Drop the input that is finished with. The others are needed for the next frame.
    const FrameNumber spent =
        order_.is_backward ? *next + around.after : *next - std::max(around.before, 1);
    std::erase_if(inputs_, [&](const Frame& input) { return number_of(input) == spent; });
  }
}

/// Collects a frame's inputs from the parallel decoder and the cache. True if all are present.
bool FrameQueue::gather(FrameNumber number) {
  const auto is_whole = [&] { return !missing_inputs_of(number); };
  while (parallel_ && !is_whole()) {
    std::optional<Frame> frame = take_from_parallel();
    if (!frame) {
      return false;
    }
    offer_input(std::move(*frame));
  }

  const bool is_sought = ready_.empty() && sought_;
  const FrameRange inputs = inputs_of(number);
  for (const FrameNumber input : numbers_in(inputs)) {
    const bool is_decoded_next =
        number == 0 || (input == inputs.last && input - 1 == last_decoded_);
    const bool is_left_to_decoder = is_plain(order_) && !is_sought && is_decoded_next;
    if (const Frame* cached = is_left_to_decoder ? nullptr : cache_.find(input)) {
      offer_input(*cached);
    }
  }
  return is_whole();
}

/// Keeps `frame` if it is a missing input of the wanted frame.
void FrameQueue::offer_input(Frame frame) {
  const std::optional<FrameNumber> next = wanted();
  const FrameNumber number = number_of(frame);
  if (next && inputs_of(*next).contains(number) && find_input(number) == nullptr) {
    inputs_.push_back(std::move(frame));
  }
}

void FrameQueue::keep(Frame copy, std::size_t bytes) {
  copy.is_from_cache = true;
  copy.decode_time = copy.repack_time = copy.cache_copy_time = std::nullopt;
  cache_.insert(std::move(copy), bytes, focus());
}

bool FrameQueue::has_stalled_enough() const {
  return parallel_limits_.stalls_before_start == 0 ||
         (has_room() && consecutive_stalls_ >= parallel_limits_.stalls_before_start);
}

void FrameQueue::start_parallel(FrameNumber next) {
  consecutive_stalls_ = 0;
  PlaybackOrder order = order_;
  if (order.loop) {
    const FrameRange played = order.range(count_);
    order.loop = {inputs_of(played.first).first, inputs_of(played.last).last};
  }
  const FrameRange missing = missing_inputs_of(next).value_or(FrameRange{next, next});
  const FrameNumber first = order.is_backward ? missing.last : missing.first;
  const std::size_t bytes = cache_.report().limit + parallel_limits_.extra_bytes;
  ParallelDecoder parallel({parallel_limits_.index, parallel_limits_.decoders,
                            static_cast<FrameNumber>(bytes / largest_frame_)},
                           order, first);
  plan(parallel);
  if (parallel.is_worthwhile()) {
    // The parallel decoder will deliver the inputs after `first` again, so drop those already held.
    std::erase_if(inputs_, [&](const Frame& input) {
      return order.is_backward ? number_of(input) < first : number_of(input) > first;
    });
    parallel_ = std::move(parallel);
    last_decoded_.reset();
  }
}

void FrameQueue::plan(ParallelDecoder& parallel) const {
  parallel.plan([this](FrameRange frames) {
    return !is_plain(order_) && cache_.first_gap_from(frames.last) < frames.first;
  });
}

/// Takes the next frame from the parallel decoder, and moves its memory budget to the cache.
std::optional<Frame> FrameQueue::take_from_parallel() {
  std::optional<Frame> frame = parallel_ ? parallel_->take() : std::nullopt;
  if (parallel_ && frame) {
    reserve_for(*parallel_);
    keep(*frame, largest_frame_);
  }
  if (parallel_) {
    plan(*parallel_);
    if (parallel_->is_over()) {
      parallel_.reset();
    }
  }
  return frame;
}

void FrameQueue::reserve_for(const ParallelDecoder& parallel) {
  const std::size_t held = parallel.held() * largest_frame_;
  cache_.set_reserved(held - std::min(held, parallel_limits_.extra_bytes), focus());
}

void FrameQueue::end_parallel() {
  std::optional<ParallelDecoder> parallel = std::exchange(parallel_, std::nullopt);
  if (parallel) {
    cache_.set_reserved(0, focus());
    for (Frame& frame : std::move(*parallel).release_frames()) {
      keep(std::move(frame), largest_frame_);
    }
  }
}

}  // namespace blitlens
