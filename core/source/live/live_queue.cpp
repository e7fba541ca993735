#include "core/source/live/live_queue.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

/// How many frames wait their turn, if the producer can wait.
constexpr FrameNumber paced_queue_length = 3;

}  // namespace

void LiveQueue::set_order(const PlaybackOrder& order) {
  if (is_paused() && is_real_time_) {
    accounted_ = std::max(accounted_, end_ - 1);
  }
  order_ = order;
  trim();
}

const Frame* LiveQueue::peek(Clock::time_point now) const {
  const std::optional<FrameNumber> number = next_number(now);
  return number ? find(*number) : nullptr;
}

std::optional<Frame> LiveQueue::take(Clock::time_point now) {
  const std::optional<FrameNumber> number = next_number(now);
  if (!number) {
    return std::nullopt;
  }
  Frame frame = with_its_neighbours(*number);
  const bool is_as_it_came = *number > accounted_ && !sought_;
  const ProducedFrame* recent = find_recent(*number);
  arrival_of_taken_ =
      is_as_it_came && recent != nullptr ? std::optional(recent->arrival) : std::nullopt;
  if (is_as_it_came && !is_paused()) {
    dropped_ += *number - accounted_ - 1;
  }
  taken_ = Frame(*find(*number));
  sought_.reset();
  position_ = *number;
  highest_taken_ = std::max(highest_taken_, *number);
  accounted_ = std::max(accounted_, *number);
  trim();
  return frame;
}

Clock::time_point LiveQueue::end_of_wait() const {
  const bool is_waiting = order_.neighbours.after > 0 && !recent_.empty() && !is_lossless_ &&
                          !has_ended_ && position_ < end_ - 1;
  return is_waiting ? newest_added_at_ + longest_wait_for_next : never;
}

FrameNumber LiveQueue::nearest_reachable(FrameNumber number) const {
  std::optional<FrameNumber> at_or_below;
  std::optional<FrameNumber> at_or_above;
  for (const FrameRange& run : reachable()) {
    if (run.first <= number) {
      at_or_below = std::max(at_or_below.value_or(run.first), std::min(run.last, number));
    }
    if (run.last >= number) {
      at_or_above = std::min(at_or_above.value_or(run.last), std::max(run.first, number));
    }
  }
  const FrameNumber here = std::max<FrameNumber>(position_, 0);
  return number < position_ ? at_or_below.value_or(at_or_above.value_or(here))
                            : at_or_above.value_or(at_or_below.value_or(here));
}

void LiveQueue::seek(FrameNumber number) {
  sought_ = number;
}

std::vector<Frame> LiveQueue::recent_frames(std::size_t most) const {
  std::vector<Frame> frames;
  for (FrameNumber number = position_; frames.size() < most; --number) {
    const Frame* cached = cache_.find(number);
    const Frame* frame = cached != nullptr ? cached : find(number);
    if (frame == nullptr ||
        (!frames.empty() && (frame->format() != frames.back().format() ||
                             is_on_host(frame->memory()) != is_on_host(frames.back().memory())))) {
      break;
    }
    frames.push_back(*frame);
  }
  std::ranges::reverse(frames);
  return frames;
}

void LiveQueue::release_device_frames() {
  recent_.clear();
  taken_.reset();
  if (has_cached_cuda_frames_) {
    cache_ = FrameCache(cache_.report().limit);
    has_cached_cuda_frames_ = false;
  }
}

std::optional<Presentation> LiveQueue::first_lost_from(FrameNumber number) const {
  while (has(number)) {
    ++number;
  }
  return first_recent_from(number);
}

std::optional<Presentation> LiveQueue::first_recent_from(FrameNumber number) const {
  const auto first = std::ranges::lower_bound(latest_, number, {}, &Presentation::number);
  return first != latest_.end() && !is_real_time_ ? std::optional(*first) : std::nullopt;
}

void LiveQueue::expect_again_from(FrameNumber number) {
  std::erase_if(latest_, [number](const Presentation& each) { return each.number >= number; });
  recent_.clear();
  end_ = number;
  highest_taken_ = std::min(highest_taken_, number - 1);
  has_ended_ = false;
}

void LiveQueue::set_real_time(bool is_real_time) {
  is_real_time_ = is_real_time && !is_lossless_;
}

bool LiveQueue::has_room() const {
  const FrameNumber waiting = std::min<FrameNumber>(end_ - 1 - highest_taken_, std::ssize(recent_));
  return is_real_time_ || waiting < paced_queue_length + order_.neighbours.after;
}

void LiveQueue::add(ProducedFrame produced, Clock::time_point now) {
  if (!recent_.empty()) {
    constexpr std::chrono::seconds stall(1);
    const ProducedFrame& last = recent_.back();
    const Duration difference =
        abs((produced.arrival - last.arrival) -
            (produced.frame.presentation.time - last.frame.presentation.time));
    if (difference < stall) {
      jitter_ += (difference - jitter_) / 16;
    }
  }
  ++end_;
  newest_added_at_ = now;
  newest_time_ = produced.frame.presentation.time;
  latest_.push_back(produced.frame.presentation);
  if (latest_.size() > most_frames_delivered_again) {
    latest_.pop_front();
  }
  recent_.push_back(std::move(produced));
  trim();
}

bool LiveQueue::would_keep(std::size_t bytes) const {
  // In a long pause, the cache fills with the frames around the one on screen, and then stays so.
  const FrameNumber newest = end_ - 1;
  const bool continues_cache = cache_.report().runs.empty() || cache_.find(newest - 1) != nullptr;
  return bytes <= cache_.report().limit && (!is_paused() || continues_cache);
}

void LiveQueue::keep(Frame copy, std::size_t bytes) {
  copy.is_from_cache = true;
  copy.decode_time = copy.repack_time = copy.cache_copy_time = std::nullopt;
  has_cached_cuda_frames_ = has_cached_cuda_frames_ || copy.memory() == Memory::cuda;
  cache_.insert(std::move(copy), bytes, focus());
}

FrameCache::Focus LiveQueue::focus() const {
  // A user pauses a live picture to see what has just happened, so most of the cache is for that.
  const bool is_following = is_real_time_ && !is_paused();
  return {is_following ? end_ - 1 : position_, is_real_time_ && is_paused()};
}

const ProducedFrame* LiveQueue::find_recent(FrameNumber number) const {
  const FrameNumber index = number - (end_ - std::ssize(recent_));
  return index >= 0 && number < end_ ? &recent_[static_cast<std::size_t>(index)] : nullptr;
}

const Frame* LiveQueue::find(FrameNumber number) const {
  if (const ProducedFrame* recent = find_recent(number)) {
    return &recent->frame;
  }
  return taken_ && number == position_ ? &*taken_ : cache_.find(number);
}

/// The frames in memory, as ranges that may overlap.
std::vector<FrameRange> LiveQueue::reachable() const {
  std::vector<FrameRange> runs = cache_.report().runs;
  if (taken_) {
    runs.push_back({position_, position_});
  }
  if (!recent_.empty()) {
    runs.push_back({end_ - std::ssize(recent_), end_ - 1});
  }
  return runs;
}

std::optional<FrameNumber> LiveQueue::next_number(Clock::time_point now) const {
  if (sought_) {
    const FrameNumber number = nearest_reachable(*sought_);
    return has(number) ? std::optional(number) : std::nullopt;
  }
  const bool lacks_next = order_.neighbours.after > 0 && !has_ended_ && now < end_of_wait();
  const FrameNumber last_ready = end_ - (lacks_next ? 2 : 1);
  const FrameNumber number = is_real_time_ ? last_ready : nearest_reachable(position_ + 1);
  return number > position_ && number <= last_ready && has(number) ? std::optional(number)
                                                                   : std::nullopt;
}

/// A neighbour that is no longer in memory is left out, as at the ends of a file.
Frame LiveQueue::with_its_neighbours(FrameNumber number) const {
  std::vector<Frame> frames;
  for (FrameNumber input = number + order_.neighbours.after;
       input >= number - order_.neighbours.before; --input) {
    if (const Frame* frame = find(input)) {
      frames.push_back(*frame);
    } else if (input < number) {
      break;
    }
  }
  return with_neighbours(frames, number, order_.neighbours);
}

void LiveQueue::trim() {
  const FrameNumber newest = end_ - 1;
  const FrameNumber next = is_real_time_ ? newest - order_.neighbours.after : highest_taken_ + 1;
  const FrameNumber first_needed = std::min(next - order_.neighbours.before, newest);
  while (!recent_.empty() && recent_.front().frame.presentation.number < first_needed) {
    recent_.pop_front();
  }
}

}  // namespace blitlens
