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
  if (!to) {
    return {first};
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
  return {first, last};
}

}  // namespace blitlens
