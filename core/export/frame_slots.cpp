#include "core/export/frame_slots.hpp"

#include <algorithm>

namespace blitlens {

FrameSlots::FrameSlots(const Encoding& encoding, StreamTiming source)
    : type_(encoding.type), is_recording_(encoding.is_recording), timing_(source) {
  const FileType& type = *type_;
  if (type.timing == Timing::grid || type.timing == Timing::rate) {
    timing_.tick = av_inv_q(source.rate);
  } else if (type.timing == Timing::centiseconds) {
    timing_.tick = {1, 100};
  }
}

std::optional<FrameSlots::Slot> FrameSlots::place(Duration time, Duration duration) {
  const auto [tick, rate] = timing_;
  const Timing timing = type_->timing;
  duration = duration > Duration{} ? duration : from_ticks(1, av_inv_q(rate));
  if (timing == Timing::centiseconds) {
    return place_in_gif(time, duration);
  }
  time += delay_;
  const std::int64_t start =
      std::max(last_.value_or(-1) + 1, timing == Timing::rate ? 0 : to_ticks(time, tick));
  const Duration delay = from_ticks(start, tick) - time;
  Slot slot{start, std::max<std::int64_t>(to_ticks(duration, tick), 1)};
  if (timing == Timing::grid && delay > 2 * from_ticks(1, tick)) {
    const std::string too_fast = fmt::format(
        "frames come faster than the steady {:.5g} a second that .{} holds; .mkv holds any times",
        av_q2d(rate), type_->extension);
    if (!is_recording_) {
      throw Error("{}", too_fast);
    }
    notice_ = "the recording is slowed down to keep every frame, since " + too_fast;
    delay_ += delay;
    slot.added_delay = delay;
  } else if (timing != Timing::none && abs(delay) > std::chrono::milliseconds(1)) {
    notice_ =
        fmt::format("frames are moved to a steady {:.5g} a second, since .{} holds no other times",
                    av_q2d(rate), type_->extension);
  }
  last_ = start;
  return slot;
}

/// Each time is rounded rather than each delay, so that the errors do not add up. Browsers stretch
/// a delay below 2 centiseconds to 10, so a frame waits for that long after the previous one, and
/// is dropped if its time is over by then.
std::optional<FrameSlots::Slot> FrameSlots::place_in_gif(Duration time, Duration duration) {
  constexpr std::int64_t shortest = 2;
  const std::int64_t due = to_ticks(time, timing_.tick);
  const std::int64_t end = to_ticks(time + duration, timing_.tick);
  const std::int64_t start = last_ ? std::max(due, *last_ + shortest) : due;
  if (last_ && start >= end) {
    notice_ = "some frames are dropped, since browsers play at most 50 a second of a GIF";
    return std::nullopt;
  }
  last_ = start;
  return Slot{start, std::max(end - start, shortest)};
}

}  // namespace blitlens
