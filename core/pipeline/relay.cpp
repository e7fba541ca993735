#include "core/pipeline/relay.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

/// A jump costs a decoder a few frames' time, so short GOPs are joined.
constexpr FrameNumber shortest_leg = 16;
/// One to work on, and one so that it need not stop in between.
constexpr FrameNumber granted_at_once = 2;
/// Backwards, no frame of a leg can be shown until all are decoded. A long GOP is then cut into
/// legs that each start from its keyframe, so that this many fit.
constexpr FrameNumber backward_legs_in_the_room = 3;

bool overlap(FrameRange a, FrameRange b) {
  return a.first <= b.last && b.first <= a.last;
}

}  // namespace

Relay::Relay(Means means, const Course& course, FrameNumber first)
    : means_(std::move(means)), course_(course) {
  if (means_.room >= backward_legs_in_the_room * granted_at_once) {
    unplanned_ = first;
  }
}

bool Relay::is_worthwhile() const {
  // With a quarter of each leg decoded ahead, playback is a third faster.
  return means_.decoders > 1 && legs_.size() > 1 && legs_[1].quota * 4 >= legs_[1].length();
}

FrameNumber Relay::reach() const {
  FrameNumber frames = 0;
  for (const Leg& leg : legs_) {
    frames += leg.length();
  }
  return frames;
}

FrameNumber Relay::held() const {
  FrameNumber frames = 0;
  for (const Leg& leg : legs_) {
    frames += std::ssize(leg.waiting);
  }
  return frames;
}

std::optional<FrameNumber> Relay::job(int decoder) const {
  const auto leg = std::ranges::find(legs_, decoder, &Leg::decoder);
  return leg != legs_.end() && leg->decoded < leg->granted
             ? std::optional(leg->frames.first + leg->decoded)
             : std::nullopt;
}

void Relay::deliver(int decoder, Frame frame) {
  Leg& leg = *std::ranges::find(legs_, decoder, &Leg::decoder);
  leg.waiting.push_back(std::move(frame));
  if (++leg.decoded == leg.length()) {
    leg.decoder.reset();
  }
  grant();
}

std::optional<Frame> Relay::take() {
  if (legs_.empty()) {
    return std::nullopt;
  }
  Leg& leg = legs_.front();
  const bool is_decoded = leg.decoded == leg.length();
  if (leg.waiting.empty() || (course_.is_backward && !is_decoded)) {
    return std::nullopt;
  }
  const auto next = course_.is_backward ? leg.waiting.end() - 1 : leg.waiting.begin();
  Frame frame = std::move(*next);
  leg.waiting.erase(next);
  if (is_decoded && leg.waiting.empty()) {
    legs_.pop_front();
    set_quotas();
  }
  grant();
  return frame;
}

std::vector<Frame> Relay::break_up() && {
  std::vector<Frame> frames;
  for (Leg& leg : std::exchange(legs_, {})) {
    std::ranges::move(leg.waiting, std::back_inserter(frames));
  }
  return frames;
}

/// The leg whose first frame to be shown is this one.
FrameRange Relay::leg_from(FrameNumber number) const {
  const FrameIndex& index = *means_.index;
  const FrameRange bounds = course_.range(index.count());
  if (!course_.is_backward) {
    const std::optional<FrameNumber> next = index.next_seek_point(number + shortest_leg);
    return {number, next ? std::min(*next - 1, bounds.last) : bounds.last};
  }
  const FrameNumber longest = means_.room / backward_legs_in_the_room;
  const auto key = index.seek_point_for(number + 1 - std::min(shortest_leg, longest));
  const FrameNumber length = number + 1 - std::max(key ? key->number : 0, bounds.first);
  const FrameNumber parts = (length + longest - 1) / longest;
  return {number + 1 - (length / parts), number};
}

/// The rest is for the first leg, which could otherwise be crowded out and never finish.
FrameNumber Relay::room_for_later_legs() const {
  return means_.room -
         (course_.is_backward ? means_.room / backward_legs_in_the_room : granted_at_once);
}

void Relay::plan(const IsKept& is_kept) {
  const std::size_t planned = legs_.size();
  // One more than there are decoders, since the first is often decoded and only being shown.
  while (unplanned_ && std::ssize(legs_) <= means_.decoders) {
    const FrameRange frames = leg_from(*unplanned_);
    const auto comes_round_to = [&](const Leg& leg) { return overlap(leg.frames, frames); };
    if (std::ranges::any_of(legs_, comes_round_to) || is_kept(frames)) {
      break;
    }
    legs_.push_back({frames});
    unplanned_ =
        course_.after(course_.is_backward ? frames.first : frames.last, means_.index->count());
  }
  if (legs_.size() > planned) {
    set_quotas();
    grant();
  }
}

/// If playback is to be k times as fast as one decoder, a leg that ends d frames after the first
/// may have d/k frames left to decode when the first ends. This finds the largest k that fits.
void Relay::set_quotas() {
  constexpr FrameNumber steps = 256;
  // Backwards a decoder first has to get to its leg, which takes time and no room.
  const FrameNumber least = course_.is_backward ? 1 : 0;
  if (legs_.empty()) {
    return;
  }
  legs_.front().quota = legs_.front().length();
  for (FrameNumber step = 0; step <= steps; ++step) {
    FrameNumber distance = 0;
    FrameNumber total = 0;
    for (auto leg = legs_.begin() + 1; leg != legs_.end(); ++leg) {
      distance += leg->length();
      leg->quota = std::max(leg->length() - (distance * step / steps), least);
      total += leg->quota;
    }
    if (total <= room_for_later_legs()) {
      return;
    }
  }
}

/// Hands out the free room and the idle decoders, to the nearest legs first.
void Relay::grant() {
  FrameNumber taken = 0;
  for (const Leg& leg : legs_) {
    taken += leg.room_taken();
  }
  FrameNumber free = means_.room - taken;
  for (Leg& leg : legs_) {
    const FrameNumber more =
        std::min(std::min(leg.quota, leg.decoded + granted_at_once) - leg.granted, free);
    if (more > 0 && !leg.decoder) {
      leg.decoder = idle_decoder();
    }
    if (more > 0 && leg.decoder) {
      leg.granted += more;
      free -= more;
      decoders_used_ = std::max(decoders_used_, *leg.decoder + 1);
    }
    if (&leg == &legs_.front()) {
      free = std::min(free, room_for_later_legs() - (means_.room - free - leg.room_taken()));
    }
  }
}

/// The lowest, so that no more are opened than are needed.
std::optional<int> Relay::idle_decoder() const {
  for (int decoder = 0; decoder < means_.decoders; ++decoder) {
    if (std::ranges::find(legs_, decoder, &Leg::decoder) == legs_.end()) {
      return decoder;
    }
  }
  return std::nullopt;
}

}  // namespace blitlens
