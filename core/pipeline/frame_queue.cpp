#include "core/pipeline/frame_queue.hpp"

#include <utility>

namespace blitlens {
namespace {

constexpr std::size_t queue_length = 3;

/// After a seek, so many steps back need no decoding. More would slow scrubbing down.
constexpr FrameNumber kept_before_a_seek = 24;
/// However large the cache, decoding for a way back starts no sooner than this.
constexpr FrameNumber longest_look_back = 240;

FrameNumber number_of(const Frame& frame) {
  return frame.presentation.number;
}

/// Plain playback is left to the decoders, lap after lap, since that is what the overlay is to
/// measure. The cache serves it only where a decoder would have to turn back.
bool is_plain(const Course& course) {
  return !course.is_backward && !course.loop;
}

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
  const auto is_cached = [this](FrameNumber part) { return cache_.find(part) != nullptr; };
  return std::ranges::find(ready_, number, number_of) != ready_.end() ||
         (is_cached(number) && is_cached(parts_of(number).first));
}

std::optional<Frame> FrameQueue::take() {
  if (ready_.empty()) {
    return std::nullopt;
  }
  Frame frame = std::move(ready_.front());
  ready_.pop_front();
  taken_ = number_of(frame);
  sought_.reset();
  top_up();
  return frame;
}

void FrameQueue::limit_cache(std::size_t bytes) {
  if (bytes != cache_.report().limit) {
    end_relay();
    cache_.set_limit(bytes, focus());
    top_up();
  }
}

RelayReport FrameQueue::relay() const {
  return relay_ ? RelayReport{relay_->decoders(), relay_->reach(), relayed_}
                : RelayReport{.decoded = relayed_};
}

std::optional<FrameQueue::Job> FrameQueue::job(int decoder) const {
  if (relay_) {
    const std::optional<FrameNumber> target = relay_->job(decoder);
    return target ? std::optional(Job{*target, *target, true}) : std::nullopt;
  }
  const std::optional<FrameNumber> whole = wanted();
  if (!whole || decoder > 0) {
    return std::nullopt;
  }
  const FrameNumber next = missing_part_of(*whole);
  const auto job_for = [&](FrameNumber target, FrameNumber keep_from) {
    return std::optional(Job{target, keep_from, false, course_.looks_back});
  };
  const auto capacity =
      static_cast<FrameNumber>(frame_bytes_ > 0 ? cache_.report().limit / frame_bytes_ : 0);
  if (!course_.is_backward) {
    return has_room() ? job_for(next, next - std::min(capacity / 2, kept_before_a_seek))
                      : std::nullopt;
  }

  // Backward, frames come a stretch at a time. The next is begun while half a cacheful is left.
  const FrameNumber gap = cache_.first_gap_from(next);
  const FrameNumber lowest = course_.wraps && course_.loop ? course_.loop->first : 0;
  const bool is_due = gap >= lowest && next - gap < std::min(capacity / 2, longest_look_back) &&
                      gap != last_decoded_;  // which found no room, then
  return has_room() || is_due ? job_for(gap, std::min(gap, next - capacity)) : std::nullopt;
}

bool FrameQueue::would_keep(FrameNumber number, std::size_t bytes) const {
  return bytes <= cache_.report().limit && cache_.find(number) == nullptr;
}

void FrameQueue::deliver(Frame decoded, std::optional<Frame> copy, std::size_t bytes) {
  frame_bytes_ = bytes;
  largest_frame_ = std::max(largest_frame_, bytes);
  last_decoded_ = number_of(decoded);
  frames_waited_for_ = ready_.empty() && !sought_ ? frames_waited_for_ + 1 : 0;
  if (copy) {
    keep(std::move(*copy), bytes);
  }
  if (has_room()) {
    offer_part(std::move(decoded));
  }
  top_up();

  if (const std::optional<FrameNumber> next = wanted();
      next && !sought_ && may_relay() && is_out_of_patience()) {
    start_relay(*next);
  }
}

void FrameQueue::deliver_relayed(int decoder, Frame copy, std::size_t bytes) {
  if (!relay_ || relay_->job(decoder) != number_of(copy)) {
    return;
  }
  if (bytes > largest_frame_) {
    end_relay();  // the next will plan for frames of this size
    largest_frame_ = bytes;
  } else {
    relay_->deliver(decoder, std::move(copy));
    ++relayed_;
    cache_.set_aside(relay_->held() * largest_frame_, focus());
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

void FrameQueue::forbid_relay() {
  relay_terms_ = {};
  relay_.reset();
  cache_.set_aside(0, focus());
  top_up();
}

std::optional<FrameNumber> FrameQueue::wanted() const {
  if (!ready_.empty()) {
    return course_.after(number_of(ready_.back()), count_);
  }
  if (sought_) {
    return std::max<FrameNumber>(std::min(*sought_, count_.value_or(beyond_any_end) - 1), 0);
  }
  return course_.after(taken_, count_);
}

FrameRange FrameQueue::parts_of(FrameNumber number) const {
  return {course_.looks_back && number > 0 ? number - 1 : number, number};
}

FrameNumber FrameQueue::missing_part_of(FrameNumber number) const {
  const FrameNumber first = parts_of(number).first;
  return find_part(first) == nullptr ? first : number;
}

const Frame* FrameQueue::find_part(FrameNumber number) const {
  const auto found = std::ranges::find(parts_, number, number_of);
  return found != parts_.end() ? &*found : nullptr;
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
    const FrameNumber number = number_of(frame);
    if (number == wanted() && (frame.previous || parts_of(number).first == number)) {
      ready_.push_back(std::move(frame));
    }
  }
  frames_waited_for_ = 0;
  end_relay();
  top_up();
}

void FrameQueue::top_up() {
  for (auto next = wanted(); next; next = wanted()) {
    const FrameRange parts = parts_of(*next);
    std::erase_if(parts_, [&](const Frame& part) { return !parts.contains(number_of(part)); });
    if (!has_room() || !gather(*next)) {
      return;
    }
    ready_.push_back(*find_part(*next));
    if (parts.first != *next) {
      ready_.back().previous = std::make_shared<Frame>(*find_part(parts.first));
    }
    // The other goes into the frame that follows.
    const FrameNumber spent = course_.is_backward ? *next : *next - 1;
    std::erase_if(parts_, [&](const Frame& part) { return number_of(part) == spent; });
  }
}

/// True once all the frame's parts are there.
bool FrameQueue::gather(FrameNumber number) {
  const auto is_whole = [&] { return find_part(missing_part_of(number)) != nullptr; };
  while (relay_ && !is_whole()) {
    if (std::optional<Frame> frame = take_from_relay()) {
      offer_part(std::move(*frame));
    } else {
      return false;
    }
  }

  const bool is_sought = ready_.empty() && sought_;
  const bool is_left_to_decoder =
      is_plain(course_) && !is_sought && (number == 0 || number - 1 == last_decoded_);
  for (FrameNumber part = parts_of(number).first; part <= number; ++part) {
    if (const Frame* cached = part == number && is_left_to_decoder ? nullptr : cache_.find(part)) {
      offer_part(*cached);
    }
  }
  return is_whole();
}

/// Takes it if it goes into the frame wanted.
void FrameQueue::offer_part(Frame frame) {
  const std::optional<FrameNumber> next = wanted();
  const FrameNumber number = number_of(frame);
  if (next && parts_of(*next).contains(number) && find_part(number) == nullptr) {
    parts_.push_back(std::move(frame));
  }
}

void FrameQueue::keep(Frame copy, std::size_t bytes) {
  copy.is_from_cache = true;
  copy.decode_time = copy.repack_time = copy.keeping_time = std::nullopt;
  cache_.insert(std::move(copy), bytes, focus());
}

bool FrameQueue::is_out_of_patience() const {
  return relay_terms_.patience == 0 || (has_room() && frames_waited_for_ >= relay_terms_.patience);
}

void FrameQueue::start_relay(FrameNumber next) {
  frames_waited_for_ = 0;
  Course course = course_;
  if (course.loop) {
    course.loop->first = parts_of(course.range(count_).first).first;
  }
  const FrameNumber first =
      course.is_backward && find_part(next) == nullptr ? next : missing_part_of(next);
  Relay relay({relay_terms_.index, relay_terms_.decoders,
               static_cast<FrameNumber>(cache_.report().limit / largest_frame_)},
              course, first);
  plan(relay);
  if (relay.is_worthwhile()) {
    // It brings the later part again, and must not find that there already.
    std::erase_if(parts_, [&](const Frame& part) {
      return course.is_backward ? number_of(part) < first : number_of(part) > first;
    });
    relay_ = std::move(relay);
    last_decoded_.reset();
  }
}

void FrameQueue::plan(Relay& relay) const {
  relay.plan([this](FrameRange frames) {
    return !is_plain(course_) && cache_.first_gap_from(frames.last) < frames.first;
  });
}

/// Its memory passes to the cache.
std::optional<Frame> FrameQueue::take_from_relay() {
  std::optional<Frame> frame = relay_ ? relay_->take() : std::nullopt;
  if (relay_ && frame) {
    Relay& relay = *relay_;
    cache_.set_aside(relay.held() * largest_frame_, focus());
    keep(*frame, largest_frame_);
    plan(relay);
    if (relay.is_over()) {
      relay_.reset();
    }
  }
  return frame;
}

void FrameQueue::end_relay() {
  if (std::optional<Relay> relay = std::exchange(relay_, std::nullopt)) {
    cache_.set_aside(0, focus());
    for (Frame& frame : std::move(*relay).break_up()) {
      keep(std::move(frame), largest_frame_);
    }
  }
}

}  // namespace blitlens
