#include "core/source/parallel/parallel_decoder.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

/// A seek costs a decoder a few frames' time, so short GOPs are joined into one segment.
constexpr FrameNumber shortest_segment = 16;
/// Frames reserved for a decoder at a time: the current one and the next, so that it need not
/// pause.
constexpr FrameNumber granted_at_once = 2;
/// In backward playback, no frame of a segment can be shown until all are decoded. A long GOP is
/// therefore split into segments, each decoded from the GOP's keyframe, so that this many fit in
/// the buffer.
constexpr FrameNumber min_backward_segments = 3;

bool overlap(FrameRange a, FrameRange b) {
  return a.first <= b.last && b.first <= a.last;
}

}  // namespace

ParallelDecoder::ParallelDecoder(Limits limits, const PlaybackOrder& order, FrameNumber first)
    : limits_(std::move(limits)), order_(order) {
  if (limits_.room >= min_backward_segments * granted_at_once) {
    unplanned_ = first;
  }
}

bool ParallelDecoder::is_worthwhile() const {
  // With a quarter of each segment decoded ahead, playback is a third faster.
  return limits_.decoders > 1 && segments_.size() > 1 &&
         segments_[1].quota * 4 >= segments_[1].length();
}

FrameNumber ParallelDecoder::frames_ahead() const {
  FrameNumber frames = 0;
  for (const Segment& segment : segments_) {
    frames += segment.length();
  }
  return frames;
}

FrameNumber ParallelDecoder::held() const {
  FrameNumber frames = 0;
  for (const Segment& segment : segments_) {
    frames += std::ssize(segment.waiting);
  }
  return frames;
}

std::optional<FrameNumber> ParallelDecoder::job(int decoder) const {
  const auto segment = std::ranges::find(segments_, decoder, &Segment::decoder);
  return segment != segments_.end() && segment->decoded < segment->granted
             ? std::optional(segment->frames.first + segment->decoded)
             : std::nullopt;
}

void ParallelDecoder::deliver(int decoder, Frame frame) {
  Segment& segment = *std::ranges::find(segments_, decoder, &Segment::decoder);
  segment.waiting.push_back(std::move(frame));
  ++segment.decoded;
  if (segment.decoded == segment.length()) {
    segment.decoder.reset();
  }
  grant();
}

std::optional<Frame> ParallelDecoder::take() {
  if (segments_.empty()) {
    return std::nullopt;
  }
  Segment& segment = segments_.front();
  const bool is_decoded = segment.decoded == segment.length();
  if (segment.waiting.empty() || (order_.is_backward && !is_decoded)) {
    return std::nullopt;
  }
  const auto next = order_.is_backward ? segment.waiting.end() - 1 : segment.waiting.begin();
  Frame frame = std::move(*next);
  segment.waiting.erase(next);
  if (is_decoded && segment.waiting.empty()) {
    segments_.pop_front();
    set_quotas();
  }
  grant();
  return frame;
}

std::vector<Frame> ParallelDecoder::release_frames() && {
  std::vector<Frame> frames;
  for (Segment& segment : std::exchange(segments_, {})) {
    std::ranges::move(segment.waiting, std::back_inserter(frames));
  }
  return frames;
}

/// The segment that starts, in playback order, at frame `number`.
FrameRange ParallelDecoder::segment_from(FrameNumber number) const {
  const FrameIndex& index = *limits_.index;
  const FrameRange bounds = order_.range(index.count());
  if (!order_.is_backward) {
    const std::optional<FrameNumber> next = index.next_seek_point(number + shortest_segment);
    return {number, next ? std::min(*next - 1, bounds.last) : bounds.last};
  }
  const FrameNumber longest = limits_.room / min_backward_segments;
  const auto key = index.seek_point_for(number + 1 - std::min(shortest_segment, longest));
  const FrameNumber length = number + 1 - std::max(key ? key->number : 0, bounds.first);
  const FrameNumber parts = (length + longest - 1) / longest;
  return {number + 1 - (length / parts), number};
}

/// Buffer space for all segments but the first. The remainder is reserved for the first segment,
/// which could otherwise be starved and never finish.
FrameNumber ParallelDecoder::room_for_later_segments() const {
  return limits_.room -
         (order_.is_backward ? limits_.room / min_backward_segments : granted_at_once);
}

/// Whether playback is waiting for one decoder, which may still be opening, while another has
/// nothing to do.
bool ParallelDecoder::is_held_up_by_the_first() const {
  const auto is_unfinished = [](const Segment& segment) {
    return segment.decoded < segment.length();
  };
  return !order_.is_backward && segments_.front().waiting.empty() &&
         std::ranges::count_if(segments_, is_unfinished) < limits_.decoders;
}

void ParallelDecoder::plan(const IsCached& is_cached) {
  const std::size_t planned = segments_.size();
  // Plan one more segment than there are decoders: the first is often fully decoded already.
  const auto has_usual_count = [this] { return std::ssize(segments_) > limits_.decoders; };
  while (unplanned_ && (!has_usual_count() || is_held_up_by_the_first())) {
    const FrameRange frames = segment_from(*unplanned_);
    if (has_usual_count() && frames_ahead() + Segment{frames}.length() > limits_.room) {
      break;
    }
    const auto overlaps_new_segment = [&](const Segment& segment) {
      return overlap(segment.frames, frames);
    };
    if (std::ranges::any_of(segments_, overlaps_new_segment) || is_cached(frames)) {
      break;
    }
    segments_.push_back({frames});
    unplanned_ =
        order_.after(order_.is_backward ? frames.first : frames.last, limits_.index->count());
  }
  if (segments_.size() > planned) {
    set_quotas();
    grant();
  }
}

/// Limits how far each segment is decoded ahead. For playback k times as fast as one decoder, a
/// segment that ends d frames after the first may have d/k frames left to decode when the first
/// ends. This finds the largest k whose quotas fit in the buffer.
void ParallelDecoder::set_quotas() {
  constexpr FrameNumber steps = 256;
  // Backwards, every segment gets at least one frame, so that its decoder can start the pre-roll
  // from the keyframe. That takes time but no buffer space.
  const FrameNumber least = order_.is_backward ? 1 : 0;
  if (segments_.empty()) {
    return;
  }
  segments_.front().quota = segments_.front().length();
  for (FrameNumber step = 0; step <= steps; ++step) {
    FrameNumber distance = 0;
    FrameNumber total = 0;
    for (auto segment = segments_.begin() + 1; segment != segments_.end(); ++segment) {
      distance += segment->length();
      segment->quota = std::max(segment->length() - (distance * step / steps), least);
      total += segment->quota;
    }
    if (total <= room_for_later_segments()) {
      return;
    }
  }
}

/// Assigns free buffer space and idle decoders to segments, nearest first.
void ParallelDecoder::grant() {
  FrameNumber taken = 0;
  for (const Segment& segment : segments_) {
    taken += segment.room_taken();
  }
  FrameNumber free = limits_.room - taken;
  for (Segment& segment : segments_) {
    const FrameNumber more = std::min(
        std::min(segment.quota, segment.decoded + granted_at_once) - segment.granted, free);
    if (more > 0 && !segment.decoder) {
      segment.decoder = idle_decoder();
    }
    if (more > 0 && segment.decoder) {
      segment.granted += more;
      free -= more;
      decoders_used_ = std::max(decoders_used_, *segment.decoder + 1);
    }
    if (&segment == &segments_.front()) {
      free =
          std::min(free, room_for_later_segments() - (limits_.room - free - segment.room_taken()));
    }
  }
}

/// The idle decoder with the lowest number, so that no more decoders are opened than needed.
std::optional<int> ParallelDecoder::idle_decoder() const {
  for (int decoder = 0; decoder < limits_.decoders; ++decoder) {
    if (std::ranges::find(segments_, decoder, &Segment::decoder) == segments_.end()) {
      return decoder;
    }
  }
  return std::nullopt;
}

}  // namespace blitlens
