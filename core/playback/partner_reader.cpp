#include "core/playback/partner_reader.hpp"

#include "core/base/error.hpp"

namespace blitlens {
namespace {

/// A seek discards what was decoded ahead, so playback skips up to this many frames instead.
constexpr FrameNumber most_frames_skipped = 32;

}  // namespace

void PartnerReader::set_order(const PlaybackOrder& order) {
  if (order != order_) {
    order_ = order;
    source_->set_order(order);
  }
}

void PartnerReader::seek(FrameNumber number) {
  if (!holds(number) && sought_ != number) {
    sought_ = number;
    source_->seek(number);
  }
}

PartnerReader::State PartnerReader::poll(FrameNumber number) {
  while (!holds(number)) {
    if (number >= source_->count().value_or(beyond_any_end)) {
      return State::beyond_end;
    }
    if (!is_coming_soon(number)) {
      seek(number);
    }
    const std::optional<Presentation> next = source_->peek();
    if (!next) {
      return State::decoding;
    }
    if (next->number == number) {
      break;  // it stays in the source's queue, which limits how many of NVDEC's frames are held
    }
    take_next();
  }
  return State::ready;
}

Frame PartnerReader::take(FrameNumber number) {
  if (!holds(number)) {
    held_ = take_next();
  }
  if (!held_) {
    throw Error("frame {} of the second video was taken before it was ready", number);
  }
  Frame frame = *held_;
  // Serving this frame again needs no decoding. Its times become zero instead of absent, because a
  // change in the list of stages would restart the statistics.
  for (std::optional<Duration>* time :
       {&held_->decode_time, &held_->repack_time, &held_->cache_copy_time}) {
    *time = *time ? std::optional(Duration{}) : std::nullopt;
  }
  return frame;
}

bool PartnerReader::holds(FrameNumber number) const {
  return held_ && held_->presentation.number == number && held_->has_neighbours(order_.neighbours);
}

bool PartnerReader::is_coming_soon(FrameNumber number) const {
  const std::optional<FrameNumber> count = source_->count();
  const std::optional<FrameNumber> next = sought_ ? sought_ : order_.after(taken_, count);
  if (!next || next == number) {
    return next.has_value();
  }
  const FrameNumber distance = order_.is_backward ? *next - number : number - *next;
  const FrameRange played = order_.range(count);
  return order_.wraps && !sought_ && distance > 0 && distance <= most_frames_skipped &&
         played.contains(number);
}

std::optional<Frame> PartnerReader::take_next() {
  std::optional<Frame> frame = source_->take();
  if (frame) {
    taken_ = frame->presentation.number;
    sought_.reset();
  }
  return frame;
}

}  // namespace blitlens
