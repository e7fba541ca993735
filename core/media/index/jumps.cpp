#include "core/media/index/jumps.hpp"

#include <algorithm>
#include <cmath>

namespace blitlens {
namespace {

/// The frame at `time`, or the last frame if the file ends earlier. Empty if the index cannot tell.
std::optional<FrameNumber> indexed_frame_at(Duration time, const SharedIndex& index) {
  if (time <= Duration{}) {
    return 0;
  }
  if (!index || (!index->is_complete && index->frame_at(time) == index->count())) {
    return std::nullopt;
  }
  return std::max<FrameNumber>(std::min(index->frame_at(time), index->count() - 1), 0);
}

FrameNumber estimated_frame_at(Duration time, const Jumps::Place& place) {
  const Duration ahead = time - place.shown.time + std::chrono::milliseconds(1);  // for rounding
  const double frames = std::floor(in_seconds(ahead) * place.nominal_rate.value());
  return std::max<FrameNumber>(place.shown.number + static_cast<FrameNumber>(frames), 0);
}

}  // namespace

Duration Jumps::Place::time() const {
  if (index && position < index->count()) {
    return index->time_of(position);
  }
  if (index && index->is_complete) {
    return index->length();
  }
  // End seeks to a number beyond any file's end, whose time would overflow.
  constexpr double most_seconds = 1e8;
  const double ahead = static_cast<double>(position - shown.number) / nominal_rate.value();
  return shown.time +
         std::chrono::round<Duration>(std::chrono::duration<double>(std::min(ahead, most_seconds)));
}

std::optional<FrameNumber> Jumps::to_time(Duration time, const Place& place) {
  cancel();
  const std::optional<FrameNumber> exact = indexed_frame_at(time, place.index);
  is_estimate_ = !exact;
  target_ = exact ? *exact : estimated_frame_at(time, place);
  time_ = std::max(time, Duration{});
  if (place.index && place.index->is_complete && time >= place.index->length()) {
    time_ = place.index->time_of(*target_);
  }
  return target_;
}

std::optional<FrameNumber> Jumps::by_time(Duration offset, const Place& place) {
  const Duration from = time_ && target_ == place.position ? *time_ : place.time();
  to_time(from + offset, place);
  const FrameNumber beside = place.position + (offset < Duration{} ? -1 : 1);
  if (target_ == place.position && place.index && beside >= 0 && beside < place.index->count()) {
    return to_time(place.index->time_of(beside), place);
  }
  return target_;
}

std::optional<FrameNumber> Jumps::by_keyframe(int direction, const Place& place) {
  if (waiting_keyframes_ == 0) {
    // Playback leaves a keyframe at once. A press soon afterwards must get past that keyframe, and
    // not return to it.
    const bool has_just_left =
        place.is_playing && target_ && !time_ && place.index && *target_ < place.index->count() &&
        (*target_ - place.position) * direction > 0 &&
        std::chrono::abs(place.time() - place.index->time_of(*target_)) < std::chrono::seconds(1);
    const FrameNumber from = has_just_left ? *target_ : place.position;
    cancel();
    target_ = from;
  }
  waiting_keyframes_ += direction;
  return finish_keyframes(place);
}

std::optional<FrameNumber> Jumps::finish_keyframes(const Place& place) {
  const SharedIndex& index = place.index;
  std::optional<FrameNumber> reached;
  while (waiting_keyframes_ != 0 && index && target_ &&
         (index->is_complete || *target_ < index->count())) {
    const int direction = waiting_keyframes_ > 0 ? 1 : -1;
    std::optional<FrameNumber> next = index->next_seek_point(*target_ + 1);
    if (direction < 0) {
      const std::optional<SeekPoint> before = index->seek_point_for(*target_ - 1);
      next = before ? before->number : 0;
    }
    if (!next) {
      waiting_keyframes_ = index->is_complete ? 0 : waiting_keyframes_;
      break;
    }
    waiting_keyframes_ -= direction;
    reached = target_ = next;
  }
  return reached;
}

std::optional<FrameNumber> Jumps::resume(const Place& place) {
  if (!is_estimate_ || !time_) {
    return finish_keyframes(place);
  }
  if (!indexed_frame_at(*time_, place.index)) {
    return std::nullopt;
  }
  // If the estimate was right, playback may have gone on from it, and must not be pulled back.
  const std::optional<FrameNumber> estimate = target_;
  const std::optional<FrameNumber> exact = to_time(*time_, place);
  return exact != estimate ? exact : std::nullopt;
}

}  // namespace blitlens
