#include "core/export/frame_span.hpp"

#include "core/base/pending_files.hpp"

namespace blitlens {
namespace {

/// The last frame that starts before `end`, or -1. A time that has been rounded to milliseconds
/// counts as the start of its frame, as in FrameIndex::frame_at.
FrameNumber last_frame_before(Duration end, const FrameIndex& index) {
  const FrameNumber shown = index.frame_at(end);
  const bool starts_then =
      shown == index.count() || end - index.time_of(shown) <= std::chrono::microseconds(500);
  return starts_then ? shown - 1 : shown;
}

/// Whether a frame should be shortened by `excess`, the part of it that is outside the span. At a
/// constant rate frames stay whole, so that the export's rate is constant too.
bool should_shorten(FrameNumber number, Duration excess, const FrameIndex& index) {
  constexpr std::chrono::milliseconds noticeable(40);
  const auto duration_of = [&](FrameNumber each) {
    return index.time_of(each + 1) - index.time_of(each);
  };
  // The last frame's duration is often a guess.
  for (FrameNumber other = 0; excess > noticeable && other + 1 < index.count(); ++other) {
    if (3 * duration_of(other) < 2 * duration_of(number)) {
      return true;
    }
  }
  return false;
}

}  // namespace

FrameNumber frame_number_of(const FrameOrTime& position, const FrameIndex* index) {
  const auto* time = std::get_if<Duration>(&position);
  if (time == nullptr) {
    return std::get<FrameNumber>(position);
  }
  const FrameNumber number = index->frame_at(*time);
  if (number >= index->count()) {
    throw Error("there is no frame at {}; the video ends at {}", time_text(*time),
                time_text(index->length()));
  }
  return number;
}

FrameSpan frame_span_of(const FrameOrTime& from, const std::optional<FrameOrTime>& to,
                        const FrameIndex* index) {
  const FrameNumber first = frame_number_of(from, index);
  FrameSpan span{first};
  if (const auto* start = std::get_if<Duration>(&from);
      start != nullptr && should_shorten(first, *start - index->time_of(first), *index)) {
    span.start = *start;
  }
  if (!to) {
    return span;
  }
  const auto* end = std::get_if<Duration>(&*to);
  const FrameNumber last =
      end != nullptr ? last_frame_before(*end, *index) : std::get<FrameNumber>(*to);
  // A first frame beyond the end is the video's fault, and is reported as that.
  const bool is_beyond_end = end != nullptr && first >= index->count();
  if ((last < first && !is_beyond_end) || (end != nullptr && is_time(from) && *to <= from)) {
    throw BadRequest("the range ends at {}, {} it starts at {}", position_text(*to),
                     *to == from ? "where" : "before", position_text(from));
  }
  span.last = last;
  if (end != nullptr && last >= first &&
      should_shorten(last, index->time_of(last + 1) - *end, *index)) {
    span.end = *end;
  }
  return span;
}

}  // namespace blitlens
