#include "core/pipeline/frame_queue.hpp"

#include <utility>

namespace blitlens {
namespace {

constexpr std::size_t queue_length = 3;

/// After a seek, so many steps back need no decoding. More would slow scrubbing down.
constexpr FrameNumber kept_before_a_seek = 24;
/// However large the cache, decoding for a way back starts no sooner than this.
constexpr FrameNumber longest_look_back = 240;

}  // namespace

void FrameQueue::seek(FrameNumber number) {
  sought_ = number;
  requeue();
}

void FrameQueue::steer(const Course& course) {
  course_ = course;
  requeue();
}

bool FrameQueue::has(FrameNumber number) const {
  return cache_.find(number) != nullptr || std::ranges::any_of(ready_, [&](const Frame& frame) {
           return frame.presentation.number == number;
         });
}

std::optional<Frame> FrameQueue::take() {
  if (ready_.empty()) {
    return std::nullopt;
  }
  Frame frame = std::move(ready_.front());
  ready_.pop_front();
  taken_ = frame.presentation.number;
  sought_.reset();
  top_up();
  return frame;
}

std::optional<FrameQueue::Job> FrameQueue::job() const {
  const std::optional<FrameNumber> next = wanted();
  if (!next) {
    return std::nullopt;
  }
  const auto capacity =
      static_cast<FrameNumber>(frame_bytes_ > 0 ? cache_.report().limit / frame_bytes_ : 0);
  if (!course_.is_backward) {
    return has_room()
               ? std::optional(Job{*next, *next - std::min(capacity / 2, kept_before_a_seek)})
               : std::nullopt;
  }

  // Backward, frames come a stretch at a time. The next is begun while half a cacheful is left.
  const FrameNumber gap = cache_.first_gap_from(*next);
  const FrameNumber lowest = course_.wraps && course_.loop ? course_.loop->first : 0;
  const bool is_due = gap >= lowest && *next - gap < std::min(capacity / 2, longest_look_back) &&
                      gap != last_decoded_;  // which found no room, then
  return has_room() || is_due ? std::optional(Job{gap, std::min(gap, *next - capacity)})
                              : std::nullopt;
}

bool FrameQueue::would_keep(FrameNumber number, std::size_t bytes) const {
  return bytes <= cache_.report().limit && cache_.find(number) == nullptr;
}

void FrameQueue::deliver(Frame decoded, std::optional<Frame> copy, std::size_t bytes) {
  frame_bytes_ = bytes;
  last_decoded_ = decoded.presentation.number;
  if (copy) {
    cache_.insert(std::move(*copy), bytes, focus());
  }
  if (has_room() && last_decoded_ == wanted()) {
    ready_.push_back(std::move(decoded));
  }
  top_up();
}

void FrameQueue::abandon_seek() {
  if (ready_.empty()) {
    sought_.reset();
  }
}

void FrameQueue::set_count(std::optional<FrameNumber> count) {
  count_ = count;
  top_up();
}

void FrameQueue::forget_frames() {
  cache_.clear();
  ready_.clear();
  last_decoded_.reset();
}

std::optional<FrameNumber> FrameQueue::wanted() const {
  if (!ready_.empty()) {
    return course_.after(ready_.back().presentation.number, count_);
  }
  if (sought_) {
    return std::max<FrameNumber>(std::min(*sought_, count_.value_or(beyond_any_end) - 1), 0);
  }
  return course_.after(taken_, count_);
}

bool FrameQueue::has_room() const {
  return ready_.size() < queue_length;
}

FrameCache::Focus FrameQueue::focus() const {
  return {wanted().value_or(sought_.value_or(taken_)), course_.is_backward};
}

/// Keeps those that are ready, as far as they are still the next.
void FrameQueue::requeue() {
  for (Frame& frame : std::exchange(ready_, {})) {
    if (frame.presentation.number == wanted()) {
      ready_.push_back(std::move(frame));
    }
  }
  top_up();
}

void FrameQueue::top_up() {
  for (auto next = wanted(); next && has_room(); next = wanted()) {
    // Plain playback is left to the decoder, lap after lap, since that is what the overlay is to
    // measure. The cache serves only where the decoder would have to turn back.
    const bool is_sought = ready_.empty() && sought_;
    const bool is_plain = !course_.is_backward && !is_sought && !course_.loop &&
                          (*next == 0 || *next - 1 == last_decoded_);
    const Frame* cached = is_plain ? nullptr : cache_.find(*next);
    if (cached == nullptr) {
      return;
    }
    ready_.push_back(*cached);
  }
}

}  // namespace blitlens
